export { checkAgentAccess, checkAgentCeiling, hasAgentAccess } from "./agent-access";
export { checkingUnderLock, confirmAccess } from "./confirm";
export * from "./decorators";
export * from "./predicates";
export {
  checkRequestAccess,
  isAskedToApprove,
  requestAnswerRefusal,
  requestRefusal,
  requestsSessionId,
  seesRequest,
} from "./request-access";
export { Rule } from "./rule";
export { checkAttachingKey, checkSessionAccess, noteSessionsSeen, sessionRefusal } from "./session-access";
export {
  type Caller,
  checkScope,
  isCaller,
  personId,
  type Redact,
  Role,
  type Runner,
  Scope,
  scopesOfRole,
  scopesOpenTo,
} from "./viewer";
export { checkRole, hasRole } from "./workspace-access";
