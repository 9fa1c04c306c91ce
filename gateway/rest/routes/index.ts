import type { Route } from "../shim/route";
import { agentSettingsRoutes } from "./agent-settings";
import { agentRoutes } from "./agents";
import { approvalRoutes } from "./approvals";
import { auditRoutes } from "./audit";
import { authRoutes } from "./auth";
import { callRoutes } from "./calls";
import { controlRoutes } from "./controls";
import { credentialLimitRoutes } from "./credential-limits";
import { gateRoutes } from "./gate";
import { inviteRoutes } from "./invites";
import { haltRoutes } from "./halts";
import { keyRoutes } from "./keys";
import { mcpServerRoutes } from "./mcp-servers";
import { memberRoutes } from "./members";
import { noticeRoutes } from "./notices";
import { profileRoutes } from "./profiles";
import { pushRoutes } from "./pushes";
import { receiptRoutes } from "./receipts";
import { releaseRoutes } from "./releases";
import { repositoryRoutes } from "./repositories";
import { replayRoutes } from "./replay";
import { rulesRoutes } from "./rules";
import { sessionRoutes } from "./sessions";
import { shareRoutes } from "./shares";
import { singleSignOnRoutes } from "./single-sign-on";
import { slackRoutes } from "./slack";
import { teamRoutes } from "./teams";
import { toolRoutes } from "./tools";
import { usageRoutes } from "./usage";
import { workerRoutes } from "./worker";
import { workspaceRoutes } from "./workspaces";

export const ROUTES: Route[] = [
  ...authRoutes,
  ...singleSignOnRoutes,
  ...inviteRoutes,
  ...memberRoutes,
  ...teamRoutes,
  ...keyRoutes,
  ...workspaceRoutes,
  ...receiptRoutes,
  ...auditRoutes,
  ...profileRoutes,
  ...agentRoutes,
  ...agentSettingsRoutes,
  ...releaseRoutes,
  ...toolRoutes,
  ...mcpServerRoutes,
  ...repositoryRoutes,
  ...credentialLimitRoutes,
  ...sessionRoutes,
  ...shareRoutes,
  ...controlRoutes,
  ...usageRoutes,
  ...haltRoutes,
  ...replayRoutes,
  ...rulesRoutes,
  ...approvalRoutes,
  ...callRoutes,
  ...noticeRoutes,
  ...slackRoutes,
  ...pushRoutes,
  ...gateRoutes,
  ...workerRoutes,
];
