// Who a provider's claims are about: someone known, a member who had only a password, or a newcomer.
import { Column, Entity, In, PrimaryColumn } from "typeorm";
import { listLoader } from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { recordAudit } from "../audit/record";
import { Invite, inviteStatus } from "../invites/invite";
import { actorOfUser, insertUser } from "../people/join";
import { displayName, emailAddress, User } from "../people/user";
import type { Claims } from "./openid";
import { type IdentityProvider, loginRefused } from "./provider";

/** A person's account at a provider. */
@Entity("identities")
export class Identity {
  @PrimaryColumn("uuid") workspaceId!: string;
  @PrimaryColumn("text") issuer!: string;
  @PrimaryColumn("text") subject!: string;
  @Column("uuid") userId!: string;
}

export const loadIdentities = listLoader<Identity>("userId", (ids, { db }) =>
  db.repository(Identity).findBy({ userId: In(ids) }),
);

function verifiedAddress({ email, email_verified, xms_edov }: Claims): string | undefined {
  // Amazon Cognito sends the word as text, and Microsoft Entra ID has a claim of its own.
  const isVerified = [email_verified, xms_edov].some((claim) => claim === true || claim === "true");
  return isVerified ? emailAddress.safeParse(email).data : undefined;
}

function isInAllowedDomain({ allowedDomains }: IdentityProvider, email: string): boolean {
  return allowedDomains.includes(email.slice(email.lastIndexOf("@") + 1));
}

/** An open invite for the address gives its role. */
async function join(tx: Transaction, workspaceId: string, email: string, claims: Claims): Promise<User> {
  const invite = await tx.first<Invite>(sql`
    UPDATE invites SET accepted_at = now()
    WHERE workspace_id = ${workspaceId} AND email = ${email} AND ${inviteStatus} = 'pending' RETURNING id, role`);
  const role = invite?.role ?? "member";
  const name = displayName.safeParse(claims.name).data ?? email.slice(0, email.indexOf("@"));
  const user = await insertUser(tx, { workspaceId, email, role, displayName: name, passwordHash: null });
  const detail = { email, role, inviteId: invite?.id };
  recordAudit(tx, { workspaceId, action: "join_by_sso", actor: actorOfUser(user), detail });
  return user;
}

async function firstLogin(tx: Transaction, provider: IdentityProvider, claims: Claims): Promise<User> {
  const { workspaceId, issuer } = provider;
  const email = verifiedAddress(claims);
  if (!email)
    throw loginRefused("email_unverified", "The identity provider gave no verified email address for you.");
  if (!isInAllowedDomain(provider, email))
    throw loginRefused("domain_not_allowed", `${email} is not in a domain that may join this workspace.`);

  const user =
    (await tx.repository(User).findOneBy({ workspaceId, email })) ??
    (await join(tx, workspaceId, email, claims));
  // An address that is given to a new colleague must not open the last one's account.
  if (await tx.repository(Identity).existsBy({ userId: user.id, issuer })) {
    const advice = "If that is you, ask an owner or admin to unlink it.";
    throw loginRefused(
      "other_identity",
      `${email} is linked to another account at the identity provider. ${advice}`,
    );
  }
  await tx.repository(Identity).insert({ workspaceId, issuer, subject: claims.sub, userId: user.id });
  const detail = { email, issuer, subject: claims.sub };
  recordAudit(tx, { workspaceId, action: "link_identity", actor: actorOfUser(user), detail });
  return user;
}

/** Slack knows people by their address, so an old one must not stay theirs. */
async function followAddress(
  tx: Transaction,
  provider: IdentityProvider,
  user: User,
  claims: Claims,
): Promise<void> {
  const email = verifiedAddress(claims);
  if (!email || !isInAllowedDomain(provider, email) || (await tx.repository(User).existsBy({ email })))
    return;
  await tx.repository(User).update(user.id, { email });
  const detail = { email, previousEmail: user.email };
  recordAudit(tx, {
    workspaceId: user.workspaceId,
    action: "change_email",
    actor: actorOfUser(user),
    detail,
  });
}

/** The caller holds the workspace's lock exclusively. */
export async function identify(tx: Transaction, provider: IdentityProvider, claims: Claims): Promise<User> {
  const { workspaceId, issuer } = provider;
  const known = await tx.repository(Identity).findOneBy({ workspaceId, issuer, subject: claims.sub });
  const user = known
    ? await tx.repository(User).findOneByOrFail({ id: known.userId })
    : await firstLogin(tx, provider, claims);
  if (user.disabledAt) throw loginRefused("disabled", "Your account in this workspace is disabled.");
  if (known) await followAddress(tx, provider, user, claims);
  return user;
}
