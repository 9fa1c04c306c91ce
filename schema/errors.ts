import { GraphQLError } from "graphql";
import type { Logger } from "pino";
import { classifyFailure, type Outage } from "../store";
import { enumType, type ValueOf } from "./enums";

const ERRORS = {
  BAD_REQUEST: [400, "The input is malformed. `details.issues` names each fault."],
  UNAUTHORIZED: [401, "The credential is missing, revoked, expired or not meant for this."],
  FORBIDDEN: [403, "The caller may not do this. `details.reason_code` says why."],
  OWNER_PROTECTED: [403, "Only an owner may do this to an owner."],
  SELF_PROTECTED: [403, "Nobody may do this to themselves."],
  SCOPE_NOT_GRANTABLE: [403, "A key cannot have a scope that its issuer lacks."],
  GITHUB_REFUSED: [403, "The agent's settings refuse this push."],
  NOT_FOUND: [404, "It does not exist, or the caller may not see it."],
  ALREADY_EXISTS: [409, "The name or address is taken, or this was done already."],
  IDEMPOTENCY_CONFLICT: [409, "The idempotency key or call id was used with other input."],
  REVISION_CONFLICT: [409, "It changed after the caller read it."],
  BOOTSTRAP_DONE: [409, "The server has its first owner already."],
  INVITE_USED: [409, "The invite was accepted already."],
  LAST_OWNER: [409, "The workspace would have no owner."],
  TEAM_MANAGES_AGENTS: [409, "The team is responsible for agents, which `details.agent_ids` names."],
  TEAM_NAMED_BY_RULES: [409, "The workspace's rules name the team, in those that `details.rule_ids` lists."],
  PROFILE_BLOCKED: [409, "The profile is blocked."],
  CREDENTIAL_UNBOUND: [409, "The agent card names a credential that is not bound to the agent."],
  RELEASE_PROFILE_MISMATCH: [409, "The release was made on another profile."],
  AGENT_NOT_RUNNABLE: [409, "The agent is archived, or the release was never activated."],
  SESSION_PAUSED: [409, "The session is paused."],
  SESSION_STOPPED: [409, "The session was terminated."],
  SESSION_CLOSED: [409, "The session was closed."],
  SESSION_NOT_ENDED: [409, "Only a session that has ended can be erased."],
  TURN_NOT_STARTED: [409, "The turn is still queued."],
  REQUEST_EXPIRED: [409, "The request was answered already, has expired or was withdrawn."],
  REQUEST_STALE: [409, "What this refers to is over."],
  ATTEMPT_CONFLICT: [409, "This attempt did not start the call."],
  PUSH_SOURCE_MISSING: [409, "The session has no repository or no checkpoint."],
  PUSH_REQUEST_OPEN: [409, "The session has an open push request already."],
  PUSH_REQUEST_RESOLVED: [409, "The push request was answered already."],
  CHECKPOINT_MOVED: [409, "The commit is not the one that the request is for, or no longer the newest."],
  INVITE_EXPIRED: [410, "The invite is revoked, expired or unknown."],
  PAYLOAD_TOO_LARGE: [413, "The input is past a size limit."],
  UNSUPPORTED_CAPABILITY: [422, "The profile does not offer this tool, model or repository."],
  RATE_LIMITED: [429, "Too many requests. Retry after `details.retry_after_seconds`."],
  INTERNAL_ERROR: [500, "A fault in the server. Its log has the cause, under the request's id."],
  BACKEND_UNAVAILABLE: [503, "The database or a subgraph cannot be reached. Retry."],
} as const;

export type ErrorCode = keyof typeof ERRORS;
export const ErrorCode = enumType(
  "ErrorCode",
  "The `extensions.code` of a refusal, which is also its `error.code` on /v1.",
  Object.fromEntries(Object.entries(ERRORS).map(([code, [, text]]) => [code, text])),
);

export const ForbiddenReason = enumType(
  "ForbiddenReason",
  "Why a caller is FORBIDDEN. An error has it in lower case, as `details.reason_code`.",
  {
    role: "The caller's place in the workspace, team or agent does not allow it.",
    scope: "The credential lacks the scope, or is of the wrong kind.",
    self_approval:
      "An agent key cannot answer for a session that it started or a turn that it sent, nor a named approver for their own request.",
    team_not_allowed: "Anyone below admin can choose only a team of their own.",
    agent_ceiling: "An agent key reaches only its own agent.",
    key_too_strong: "A key that lies beside an agent may only read and write sessions.",
    credential_limited: "The credential is kept for the agents of other teams.",
    sso_required: "The workspace takes no passwords. Log in with single sign-on.",
    cross_site: "The request lacks `X-Requested-With`, or came from another site.",
  },
);
export type ForbiddenReason = ValueOf<typeof ForbiddenReason>;

export type ErrorDetails = Record<string, unknown>;

export interface Issue {
  path: string;
  message: string;
}

/** An error that the caller is meant to read. `details` are spelled as on /v1. */
export class ApiError extends GraphQLError {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails | null = null,
  ) {
    super(message, { extensions: { code, ...(details && { details }) } });
  }

  get status(): number {
    return ERRORS[this.code][0];
  }
}

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === "string" && Object.hasOwn(ERRORS, code);
}

export function notFound(what: string): ApiError {
  return new ApiError("NOT_FOUND", `No such ${what}.`);
}

export function forbidden(reason: ForbiddenReason, message: string): ApiError {
  return new ApiError("FORBIDDEN", message, { reason_code: reason });
}

export function unauthorized(): ApiError {
  return new ApiError("UNAUTHORIZED", ERRORS.UNAUTHORIZED[1]);
}

export function invalid(...issues: Issue[]): ApiError {
  const message = issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
  return new ApiError("BAD_REQUEST", message, { issues });
}

const OUTAGES: Record<Outage, string> = {
  unavailable: "cannot be reached",
  read_only: "is read-only",
  disk_full: "has no disk space left",
  busy: "is busy with other work on the same session or workspace",
};

/** What the caller may be told of any error. One that we did not expect goes to the log alone. */
export function toApiError(error: unknown, log: Logger): ApiError {
  const cause = error instanceof GraphQLError ? (error.originalError ?? error) : error;
  if (cause instanceof ApiError) return cause;
  if (cause instanceof GraphQLError && isErrorCode(cause.extensions.code)) {
    return new ApiError(
      cause.extensions.code,
      cause.message,
      cause.extensions.details as ErrorDetails | undefined,
    );
  }
  const failure = classifyFailure(cause);
  switch (failure) {
    case "malformed_id":
      return new ApiError("NOT_FOUND", "Nothing has that id.");
    case "unstorable_text":
      return new ApiError(
        "BAD_REQUEST",
        "Text cannot contain the NUL character, or half of a surrogate pair.",
      );
    case null:
      log.error({ err: cause }, "a request failed");
      return new ApiError("INTERNAL_ERROR", ERRORS.INTERNAL_ERROR[1]);
    default:
      log.warn({ err: cause }, `the database ${OUTAGES[failure]}`);
      return new ApiError("BACKEND_UNAVAILABLE", `The database ${OUTAGES[failure]}. Try again shortly.`);
  }
}
