import { lookup, type Lookup, raw, sql, type Sql, type Store } from "../../store";
import type { Services } from "../context";
import { hashSecret, isSecret, SECRET_PREFIXES } from "./secrets";
import {
  type Caller,
  isCaller,
  type Runner,
  scopesOfRole,
  scopesOpenTo,
  type Viewer,
} from "../access/viewer";

export interface Credential {
  source: "header" | "cookie";
  secret: string;
}

export const LOGIN_DAYS = 14;
export const loginExpiry = raw(`now() + interval '${LOGIN_DAYS} days'`);
/** A working day, never renewed: only logging in again asks the identity provider about a person. */
export const ssoLoginExpiry = raw("now() + interval '12 hours'");

// Disabling a person deletes their logins and revokes their keys, but a login may race it.
const loginIsLive = sql`logins.expires_at > now()
  AND EXISTS (SELECT FROM users WHERE users.id = logins.user_id AND users.disabled_at IS NULL)`;

const keyIsLive = sql`api_keys.revoked_at IS NULL AND coalesce(api_keys.expires_at > now(), true)
  AND (api_keys.kind = 'agent'
    OR EXISTS (SELECT FROM users WHERE users.id = api_keys.created_by AND users.disabled_at IS NULL))`;

const gateTokenIsLive = sql`(EXISTS (SELECT FROM api_keys WHERE api_keys.id = gate_tokens.key_id AND ${keyIsLive})
  OR EXISTS (SELECT FROM logins WHERE logins.id = gate_tokens.login_id AND ${loginIsLive}))`;

/** Whether any agent can still reach the gate of this attached session. */
export function hasLiveGateToken(sessionId: Sql): Sql {
  return sql`EXISTS (SELECT FROM gate_tokens WHERE gate_tokens.session_id = ${sessionId} AND ${gateTokenIsLive})`;
}

function selectGateToken(hash: Buffer | Sql): Sql {
  return sql`
    SELECT 'gate_token' AS kind, gate_tokens.workspace_id, session_id, NULL AS turn_id, NULL AS attempt_number
    FROM gate_tokens JOIN sessions ON sessions.id = session_id
    WHERE token_hash = ${hash} AND sessions.admission_state IN ('active', 'paused') AND ${gateTokenIsLive}`;
}

function selectLease(hash: Buffer | Sql): Sql {
  return sql`
    SELECT 'lease_token' AS kind, workspace_id, session_id, id AS turn_id, attempts AS attempt_number
    FROM turns WHERE lease_hash = ${hash} AND lease_expires_at > now()`;
}

function runnerLookup(select: (hash: Sql) => Sql): Lookup<Pick<Runner, "tokenHash">, Runner> {
  return lookup(
    { tokenHash: "bytea" },
    sql`SELECT runner.*, wanted.token_hash, json_build_object('recordResults', record_results, 'redact', redact) AS data_policy
      FROM (${select(sql`wanted.token_hash`)}) runner JOIN workspaces ON workspaces.id = runner.workspace_id`,
  );
}

const RUNNERS = { gate_token: runnerLookup(selectGateToken), lease_token: runnerLookup(selectLease) };

export function runnerIsLive(kind: Runner["kind"], tokenHash: Buffer | Sql): Sql {
  return sql`EXISTS (${(kind === "gate_token" ? selectGateToken : selectLease)(tokenHash)})`;
}

/** Whether the credential still holds, for a stream or transaction that began some time after its lookup. */
export function credentialIsLive(viewer: Caller | Runner): Sql {
  if (!isCaller(viewer)) return runnerIsLive(viewer.kind, viewer.tokenHash);
  if (viewer.loginId)
    return sql`EXISTS (SELECT FROM logins WHERE logins.id = ${viewer.loginId} AND ${loginIsLive})`;
  if (viewer.keyId)
    return sql`EXISTS (SELECT FROM api_keys WHERE api_keys.id = ${viewer.keyId} AND ${keyIsLive})`;
  return sql`EXISTS (SELECT FROM users WHERE users.id = ${viewer.userId} AND users.disabled_at IS NULL)`;
}

/** A person with the access that a login would give them, and no credential. Null if they are disabled. */
export async function findPerson(store: Store, userId: string): Promise<Caller | null> {
  const person = await store.first<Omit<Caller, "scopes">>(sql`
    SELECT 'login' AS kind, workspace_id, id AS principal_id, id AS user_id, NULL AS login_id, NULL AS key_id,
      NULL AS agent_id, display_name, role, false AS renewed
    FROM users WHERE id = ${userId} AND disabled_at IS NULL`);
  return person?.role ? { ...person, scopes: scopesOfRole(person.role) } : null;
}

// The two lookups below also note the use. They do so seldom, so that reading stays free of commits.

async function findLogin(store: Store, hash: Buffer): Promise<Caller | null> {
  const login = await store.first<Omit<Caller, "scopes">>(sql`
    SELECT 'login' AS kind, users.workspace_id, users.id AS principal_id, users.id AS user_id,
      logins.id AS login_id, NULL AS key_id, NULL AS agent_id, users.display_name, users.role,
      logins.issuer IS NULL AND logins.expires_at < ${loginExpiry} - interval '1 hour' AS renewed
    FROM logins JOIN users ON users.id = logins.user_id WHERE token_hash = ${hash} AND ${loginIsLive}`);
  if (!login?.role) return null;
  if (login.renewed)
    await store.run(sql`UPDATE logins SET expires_at = ${loginExpiry} WHERE id = ${login.loginId}`);
  return { ...login, scopes: scopesOfRole(login.role) };
}

async function findKey(store: Store, hash: Buffer): Promise<Caller | null> {
  const found = await store.first<Caller & { usedLately: boolean | null }>(sql`
    SELECT api_keys.kind || '_key' AS kind, api_keys.workspace_id, api_keys.id AS principal_id,
      users.id AS user_id, NULL AS login_id, api_keys.id AS key_id, agent_id, users.role, scopes,
      coalesce(users.display_name, api_keys.name) AS display_name, false AS renewed,
      last_used_at > now() - interval '1 minute' AS used_lately
    FROM api_keys LEFT JOIN users ON users.id = created_by AND api_keys.kind = 'personal'
    WHERE secret_hash = ${hash} AND ${keyIsLive}`);
  if (!found) return null;
  const { usedLately, ...key } = found;
  if (!usedLately) await store.run(sql`UPDATE api_keys SET last_used_at = now() WHERE id = ${key.keyId}`);
  const ceiling = scopesOpenTo(key.role ?? "owner");
  return { ...key, scopes: key.scopes.filter((scope) => ceiling.includes(scope)) };
}

async function findRunner(store: Store, kind: Runner["kind"], tokenHash: Buffer): Promise<Runner | null> {
  return (await store.lookUp(RUNNERS[kind], { tokenHash })) ?? null;
}

/** Null for a credential that is unknown or no longer holds. */
export async function authenticate(
  { store, settings }: Services,
  credential: Credential,
): Promise<Viewer | null> {
  const { source, secret } = credential;
  const hash = hashSecret(secret);
  if (source === "cookie") return findLogin(store, hash);
  if (secret.startsWith(SECRET_PREFIXES.gate)) return findRunner(store, "gate_token", hash);
  if (secret.startsWith(SECRET_PREFIXES.lease)) return findRunner(store, "lease_token", hash);
  if (secret.startsWith(SECRET_PREFIXES.key)) return findKey(store, hash);
  if (isSecret(secret, settings.WORKER_TOKEN)) return { kind: "worker_token" };
  return isSecret(secret, settings.operatorToken) ? { kind: "operator_token" } : null;
}
