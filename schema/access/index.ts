export { checkAgentAccess, checkAgentCeiling, hasAgentAccess } from "./agent-access";
export { confirmAccess } from "./confirm";
export { type Credential, credentialIsLive, hasLiveGateToken, LOGIN_DAYS, loginExpiry } from "./credentials";
export * from "./decorators";
export * from "./predicates";
export { Rule } from "./rule";
export { hashSecret, isSecret, newSecret } from "./secrets";
export {
  checkAttachingKey,
  checkRequestAccess,
  checkSessionAccess,
  requestsSessionId,
  sessionRefusal,
} from "./session-access";
export {
  type Caller,
  checkScope,
  isCaller,
  personId,
  Role,
  type Runner,
  Scope,
  scopesOfRole,
} from "./viewer";
export { checkRole, hasRole } from "./workspace-access";
