export { checkAgentAccess, checkAgentCeiling, hasAgentAccess } from "./agent-access";
export { confirmAccess } from "./confirm";
export * from "./decorators";
export * from "./predicates";
export { Rule } from "./rule";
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
