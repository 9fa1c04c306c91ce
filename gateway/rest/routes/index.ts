import type { Route } from "../shim/route";
import { approvalRoutes } from "./approvals";
import { authRoutes } from "./auth";
import { gateRoutes } from "./gate";
import { keyRoutes } from "./keys";
import { profileRoutes } from "./profiles";
import { receiptRoutes } from "./receipts";
import { sessionRoutes } from "./sessions";
import { workerRoutes } from "./worker";
import { workspaceRoutes } from "./workspaces";

export const ROUTES: Route[] = [
  ...authRoutes,
  ...keyRoutes,
  ...workspaceRoutes,
  ...receiptRoutes,
  ...profileRoutes,
  ...sessionRoutes,
  ...approvalRoutes,
  ...gateRoutes,
  ...workerRoutes,
];
