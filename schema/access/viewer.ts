import { enumType, type ValueOf } from "../enums";
import { forbidden } from "../errors";

export const Scope = enumType("Scope", "What a credential may be used for. A scope never adds to a role.", {
  "sessions:read": "Read sessions, their events and requests, profiles and receipts.",
  "sessions:write": "Start sessions and send them messages.",
  "sessions:approve": "Answer requests.",
  "sessions:control": "Interrupt, pause, resume and end sessions.",
  "sessions:recover": "Reserved for owners. Nothing needs it yet.",
  "workspace:manage": "Work with people, teams, agents and settings. Every login has it.",
  "rules:write": "Replay and save the team's rules: the part of `workspace:manage` that a CI job needs.",
});
export type Scope = ValueOf<typeof Scope>;

export const Role = enumType("Role", "A person's role in their workspace.", {
  owner: "Does all that an admin does, and manages owners and operator profiles.",
  admin: "Manages people, teams, settings and every agent.",
  member: "Has what teams, agents and shares give them.",
});
export type Role = ValueOf<typeof Role>;

/** Those that a person's key may have. */
export function scopesOpenTo(role: Role): Scope[] {
  return Object.values(Scope).filter((scope) => role === "owner" || scope !== "sessions:recover");
}

/** Those of a login, which has `rules:write` as part of `workspace:manage`. */
export function scopesOfRole(role: Role): Scope[] {
  return scopesOpenTo(role).filter((scope) => scope !== "rules:write");
}

export const CredentialKind = enumType("CredentialKind", "The kinds of credential.", {
  login: "The cookie that logging in sets.",
  personal_key: "A key that acts as the person who made it.",
  agent_key: "A key that is its own party, limited to one agent.",
  gate_token: "Opens one attached session's gate.",
  lease_token: "Internal: opens one turn, and its session's gate, for the worker that claimed it.",
  worker_token: "Internal: opens the claiming of turns.",
  operator_token: "Internal: opens the commands that run beside the server.",
});
export type CredentialKind = ValueOf<typeof CredentialKind>;

/** A person or a key: whoever uses the API proper. */
export interface Caller {
  kind: "login" | "personal_key" | "agent_key";
  workspaceId: string;
  /** The key's id, or for a login the person's. */
  principalId: string;
  /** Null for an agent key. */
  userId: string | null;
  loginId: string | null;
  keyId: string | null;
  agentId: string | null;
  displayName: string | null;
  role: Role | null;
  scopes: Scope[];
  /** Whether this request pushed the login's expiry back, so that its cookie is due to be set again. */
  renewed: boolean;
}

/** What a workspace masks before it is stored. */
export interface Redact {
  credentials: boolean;
  cardNumbers: boolean;
  patterns: string[];
}

/** A running agent, which reaches its own session's gate and nothing else. */
export interface Runner {
  kind: "gate_token" | "lease_token";
  workspaceId: string;
  sessionId: string;
  /** Null in an attached session. */
  turnId: number | null;
  attemptNumber: number | null;
  tokenHash: Buffer;
  /** Read with the token, so that masking needs no round trip of its own. */
  dataPolicy: { recordResults: boolean; redact: Redact };
}

export type Viewer = Caller | Runner | { kind: "worker_token" | "operator_token" };

export function isCaller(viewer: Viewer | null): viewer is Caller {
  return viewer !== null && "principalId" in viewer;
}

/** One of the scopes is enough. With none listed, any caller passes. */
export function checkScope({ scopes }: Caller, ...any: Scope[]): void {
  if (any.length > 0 && !any.some((scope) => scopes.includes(scope))) {
    throw forbidden("scope", `This needs the scope ${any.join(" or ")}.`);
  }
}

export function isRunner(viewer: Viewer | null): viewer is Runner {
  return viewer !== null && "sessionId" in viewer;
}

/** The person behind a caller whom a rule has let through only because they have one. */
export function personId({ userId }: Caller): string {
  if (userId === null) throw forbidden("role", "An agent key cannot do this.");
  return userId;
}
