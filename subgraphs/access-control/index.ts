import type { SubgraphDefinition } from "../../schema";
import { KeyResolver } from "./keys/resolver";
import { LoginResolver } from "./logins/resolver";
import { forgetOldLogins } from "./logins/sweep";
import { MeResolver } from "./people/me";
import { ReceiptResolver } from "./receipts/resolver";
import { loadTeam, Team } from "./teams/team";
import { PermissionPolicyResolver } from "./workspaces/permission-policy";
import { SetupResolver } from "./workspaces/setup-resolver";

export { recordAudit } from "./audit/record";
export { loadUser, Person } from "./people/user";
export { ReceiptStatus } from "./receipts/receipt";
export { settleReceipts } from "./receipts/settle";
export { MutationInput, write, Written } from "./receipts/write";
export { sharedWorkspaceLock } from "./workspaces/lock";
export { firstOwnerLink } from "./workspaces/setup";

export const accessControl: SubgraphDefinition = {
  name: "access-control",
  resolvers: [
    SetupResolver,
    PermissionPolicyResolver,
    LoginResolver,
    MeResolver,
    KeyResolver,
    ReceiptResolver,
  ],
  orphanedTypes: [Team],
  entities: { Team: loadTeam },
  sweeps: [forgetOldLogins],
};
