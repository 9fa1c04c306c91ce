import { hashSecret, isSecret, newSecret, ApiError, type Services } from "../../../schema";
import { type Queryable, sql, type Transaction } from "../../../store";
import { linkTo } from "../people/links";
import { Workspace } from "./workspace";

const SETUP_LOCK = 7_263_002;

function hasOwner(db: Queryable): Promise<boolean> {
  return db.repository(Workspace).exists();
}

export async function needsFirstOwner({ store }: Services): Promise<boolean> {
  return !(await hasOwner(store));
}

export async function createSetupLink(
  { store, settings }: Services,
  forFirstOwner: boolean,
): Promise<string> {
  const { secret, hash } = newSecret("other");
  await store.run(sql`INSERT INTO setup_tokens (token_hash, for_first_owner, expires_at)
    VALUES (${hash}, ${forFirstOwner}, now() + interval '7 days')`);
  return linkTo(settings, "setup", secret);
}

/** Null when the server has an owner, or the operator has chosen the token. */
export async function firstOwnerLink(services: Services): Promise<string | null> {
  if (services.settings.BOOTSTRAP_TOKEN || !(await needsFirstOwner(services))) return null;
  return createSetupLink(services, true);
}

/** Refuses a token that is wrong or spent, and otherwise says whether it is for the first owner. */
export async function checkSetupToken(
  db: Queryable,
  { settings }: Services,
  token: string,
): Promise<boolean> {
  const stored = await db.first<{ forFirstOwner: boolean; usable: boolean }>(sql`
    SELECT for_first_owner, used_at IS NULL AND expires_at > now() AS usable
    FROM setup_tokens WHERE token_hash = ${hashSecret(token)}`);
  if (!(stored ? stored.usable : isSecret(token, settings.BOOTSTRAP_TOKEN))) {
    throw new ApiError("UNAUTHORIZED", "This set-up token is wrong, has expired or has been used.");
  }
  const forFirstOwner = stored?.forFirstOwner ?? true;
  if (forFirstOwner && (await hasOwner(db))) {
    throw new ApiError(
      "BOOTSTRAP_DONE",
      "This server has its first owner already. Log in, or ask for an invite.",
    );
  }
  return forFirstOwner;
}

/** BOOTSTRAP_TOKEN is stored only once it is spent, so that changing the variable revokes it. */
export async function spendSetupToken(tx: Transaction, services: Services, token: string): Promise<void> {
  tx.enqueue(sql`SELECT pg_advisory_xact_lock(${SETUP_LOCK})`);
  const forFirstOwner = await checkSetupToken(tx, services, token);
  tx.enqueue(sql`
    INSERT INTO setup_tokens (token_hash, for_first_owner, expires_at, used_at)
    VALUES (${hashSecret(token)}, ${forFirstOwner}, now(), now())
    ON CONFLICT (token_hash) DO UPDATE SET used_at = now()`);
}
