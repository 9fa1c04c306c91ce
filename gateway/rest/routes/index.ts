import type { Route } from "../shim/route";
import { approvalRoutes } from "./approvals";
import { auditRoutes } from "./audit";
import { authRoutes } from "./auth";
import { gateRoutes } from "./gate";
import { inviteRoutes } from "./invites";
import { keyRoutes } from "./keys";
import { memberRoutes } from "./members";
import { profileRoutes } from "./profiles";
import { receiptRoutes } from "./receipts";
import { sessionRoutes } from "./sessions";
import { teamRoutes } from "./teams";
import { workerRoutes } from "./worker";
import { workspaceRoutes } from "./workspaces";

export const ROUTES: Route[] = [
  ...authRoutes,
  ...inviteRoutes,
  ...memberRoutes,
  ...teamRoutes,
  ...keyRoutes,
  ...workspaceRoutes,
  ...receiptRoutes,
  ...auditRoutes,
  ...profileRoutes,
  ...sessionRoutes,
  ...approvalRoutes,
  ...gateRoutes,
  ...workerRoutes,
];
