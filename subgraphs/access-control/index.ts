import type { SubgraphDefinition } from "../../schema";
import { loadAuditEntry } from "./audit/entry";
import { AuditResolver } from "./audit/resolver";
import { sealAuditLog } from "./audit/seal";
import { VerifyResolver } from "./audit/verify-resolver";
import { DeviceLoginResolver } from "./device-logins/resolver";
import { DataPolicyResolver } from "./data-policy/resolver";
import { gauges } from "./gauges";
import { AcceptInviteResolver } from "./invites/accept-resolver";
import { InviteResolver } from "./invites/resolver";
import { KeyResolver } from "./keys/resolver";
import { LoginResolver } from "./logins/resolver";
import { forgetOldLogins } from "./logins/sweep";
import { MemberResolver } from "./members/resolver";
import { ResetLinkResolver } from "./passwords/reset-link-resolver";
import { PasswordResolver } from "./passwords/resolver";
import { DirectoryResolver } from "./people/directory";
import { MeResolver } from "./people/me";
import { ReceiptResolver } from "./receipts/resolver";
import { SsoLoginResolver } from "./single-sign-on/login-resolver";
import { SsoSettingsResolver } from "./single-sign-on/settings-resolver";
import { TeamMemberResolver } from "./teams/member-resolver";
import { TeamNameResolver } from "./teams/name-resolver";
import { TeamResolver } from "./teams/resolver";
import { loadTeam } from "./teams/team";
import { SettingsResolver } from "./workspaces/settings-resolver";
import { SetupResolver } from "./workspaces/setup-resolver";

export { recordHookReport } from "./members/hook-reports";
export {
  addAdministrator,
  Administrators,
  type Assignee,
  loadAdministrators,
  removeAdministrator,
} from "./administrators/administrators";
export type { AuditAction } from "./audit/actions";
export { recordAudit } from "./audit/record";
export { maskForCaller } from "./data-policy/data-policy";
export { MASK, maskFragments, maskWhole } from "./data-policy/masking/fragments";
export { findMasked, mask, type Masked } from "./data-policy/masking/mask";
export { revokeAgentKeys } from "./keys/revoke";
export { emailAddress, loadUser, Person } from "./people/user";
export { insertReceipt } from "./receipts/insert";
export { ReceiptStatus } from "./receipts/receipt";
export { removeReceiptTexts } from "./receipts/remove-texts";
export { settleReceipts } from "./receipts/settle";
export { type Change, MutationInput, type ReceiptDraft, write, Written } from "./receipts/write";
export { deleteTeam } from "./teams/change";
export { loadTeam } from "./teams/team";
export { SettingsInput } from "./workspaces/change-settings";
export { setWorkspaceHalt } from "./workspaces/halt";
export { sharedWorkspaceLock } from "./workspaces/lock";
export { firstOwnerLink } from "./workspaces/setup";
export { loadWorkspace, WritePolicy } from "./workspaces/workspace";

export const accessControl: SubgraphDefinition = {
  name: "access-control",
  gauges,
  resolvers: [
    SetupResolver,
    SettingsResolver,
    DataPolicyResolver,
    LoginResolver,
    SsoLoginResolver,
    SsoSettingsResolver,
    DeviceLoginResolver,
    PasswordResolver,
    ResetLinkResolver,
    MeResolver,
    DirectoryResolver,
    InviteResolver,
    AcceptInviteResolver,
    MemberResolver,
    TeamResolver,
    TeamNameResolver,
    TeamMemberResolver,
    KeyResolver,
    ReceiptResolver,
    AuditResolver,
    VerifyResolver,
  ],
  entities: { AuditEntry: loadAuditEntry, Team: loadTeam },
  sweeps: [forgetOldLogins, sealAuditLog],
};
