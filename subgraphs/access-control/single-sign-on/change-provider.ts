import { In } from "typeorm";
import { z } from "zod";
import { Check, Field, ID, InputType, invalid, line, OPTIONAL, type RequestContext } from "../../../schema";
import { isUuid, sql, type Transaction } from "../../../store";
import { write, type Written } from "../receipts/write";
import { Team } from "../teams/team";
import { SettingsInput } from "../workspaces/change-settings";
import { describeFailure, discover, isAllowedIssuer } from "./openid";
import { findProvider, IdentityProvider } from "./provider";

const issuerUrl = z
  .string()
  .trim()
  .max(2000, "must be at most 2000 characters")
  // Providers' own pages often show the address of this document, and not the issuer's.
  .transform((url) => url.replace(/\/\.well-known\/openid-configuration\/?$/, ""))
  .pipe(z.url({ protocol: /^https?$/, error: "must be an https address" }))
  .refine(
    (url) => !/[@?#]|\/\.well-known\//.test(url),
    "must be the issuer alone, with no credential or query",
  );

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .transform((text) => text.replace(/^@/, ""))
  .pipe(z.string().regex(z.regexes.domain, "must be a domain, such as example.com"));

@InputType("A group at the identity provider, whose people are members of a team.")
class GroupTeamInput {
  @Field(() => String, "The group, as the provider's claim names it, in any letter case.")
  group!: string;

  @Field(() => ID, "The team.")
  teamId!: string;
}

@InputType(
  "The parts of single sign-on to change. The first time, the issuer, client and domains are needed.",
)
export class SetIdentityProviderInput extends SettingsInput {
  @Field(() => String, "The provider's issuer: an https address.", OPTIONAL)
  @Check(issuerUrl)
  issuer?: string | null;

  @Field(() => String, "Countersign's client id there.", OPTIONAL)
  @Check(line(512))
  clientId?: string | null;

  @Field(
    () => String,
    "The client's secret, which is never shown again. Another issuer needs it anew.",
    OPTIONAL,
  )
  @Check(line(1024))
  clientSecret?: string | null;

  @Field(
    () => [String],
    "The domains whose people may join: 1 to 100. A subdomain is another domain.",
    OPTIONAL,
  )
  @Check(
    z
      .array(domain)
      .min(1, "must name a domain")
      .max(100)
      .transform((domains) => [...new Set(domains)]),
  )
  allowedDomains?: string[] | null;

  @Field(() => String, "The claim that lists a person's groups. At first, `groups`.", OPTIONAL)
  @Check(line(256))
  groupsClaim?: string | null;

  @Field(
    () => [GroupTeamInput],
    "Which teams follow which groups: up to 500 pairs, which replace the earlier ones.",
    OPTIONAL,
  )
  @Check(
    z
      .array(z.object({ group: line(256), teamId: z.string().trim().toLowerCase() }))
      .max(500, "must have at most 500 items"),
  )
  groupTeams?: GroupTeamInput[] | null;

  @Field(
    () => Boolean,
    "Refuses passwords, and ends the logins made with one. Turn it on from a login by this provider.",
    OPTIONAL,
  )
  required?: boolean | null;
}

function merged(
  input: SetIdentityProviderInput,
  workspaceId: string,
  before: IdentityProvider | null,
): IdentityProvider {
  const missing = (path: string): never => {
    throw invalid({ path, message: "is required" });
  };
  const issuer = input.issuer ?? before?.issuer ?? missing("issuer");
  // Or whoever can change the issuer could have the stored secret sent to them.
  const keptSecret = issuer === before?.issuer ? before.clientSecret : undefined;
  return {
    workspaceId,
    issuer,
    clientId: input.clientId ?? before?.clientId ?? missing("clientId"),
    clientSecret: input.clientSecret ?? keptSecret ?? missing("clientSecret"),
    allowedDomains: input.allowedDomains ?? before?.allowedDomains ?? missing("allowedDomains"),
    groupsClaim: input.groupsClaim ?? before?.groupsClaim ?? "groups",
    groupTeams: input.groupTeams ?? before?.groupTeams ?? [],
    required: input.required ?? before?.required ?? false,
  };
}

/** The issuer as the provider spells it, since people are known by it. */
async function confirmIssuer({ settings }: RequestContext, provider: IdentityProvider): Promise<string> {
  if (!isAllowedIssuer(provider.issuer, settings.baseUrl))
    throw invalid({
      path: "issuer",
      message: "must be https, unless both it and this server are on loopback",
    });
  const config = await discover(provider, settings).catch((failure: unknown) => {
    throw invalid({
      path: "issuer",
      message: `did not answer as an OpenID provider: ${describeFailure(failure)}`,
    });
  });
  return config.serverMetadata().issuer;
}

async function assertOwnTeams(
  tx: Transaction,
  workspaceId: string,
  groupTeams: GroupTeamInput[],
): Promise<void> {
  const ids = groupTeams.map(({ teamId }) => teamId);
  const teams = await tx.repository(Team).findBy({ workspaceId, holding: false, id: In(ids.filter(isUuid)) });
  const place = ids.findIndex((id) => !teams.some((team) => team.id === id));
  if (place >= 0)
    throw invalid({ path: `groupTeams.${place}.teamId`, message: "is not a team that takes members" });
}

/** Nobody can shut the workspace with a provider that has never let them in. */
async function assertMayRequire(
  tx: Transaction,
  { caller }: RequestContext,
  before: IdentityProvider | null,
  { issuer, clientId }: IdentityProvider,
): Promise<void> {
  const isSameClient = before?.issuer === issuer && before.clientId === clientId;
  if (isSameClient && before.required) return;
  if (
    isSameClient &&
    (await tx.first(sql`SELECT FROM logins WHERE id = ${caller.loginId} AND issuer = ${issuer}`))
  )
    return;
  throw invalid({
    path: "required",
    message: "can be on only once you have saved this issuer and client, and are logged in through them",
  });
}

export async function setProvider(ctx: RequestContext, input: SetIdentityProviderInput): Promise<Written> {
  const { workspaceId } = ctx.caller;
  const issuer =
    input.issuer &&
    (await confirmIssuer(ctx, merged(input, workspaceId, await findProvider(ctx.store, workspaceId))));
  const target = { kind: "workspace", id: workspaceId };
  return write(ctx, { operation: "set_sso", target, input, detail: {} }, async (tx, receipt) => {
    const before = await findProvider(tx, workspaceId);
    const provider = merged({ ...input, issuer }, workspaceId, before);
    await assertOwnTeams(tx, workspaceId, input.groupTeams ?? []);
    if (provider.required) await assertMayRequire(tx, ctx, before, provider);
    await tx.repository(IdentityProvider).upsert(provider, ["workspaceId"]);
    tx.enqueue(sql`DELETE FROM logins WHERE workspace_id = ${workspaceId}
      AND coalesce(issuer <> ${provider.issuer}, ${provider.required})`);
    const { clientSecret, workspaceId: _, ...shown } = provider;
    receipt.detail = { ...shown, secretChanged: clientSecret !== before?.clientSecret };
    return {};
  });
}

export function removeProvider(ctx: RequestContext, input: SettingsInput): Promise<Written> {
  const { workspaceId, userId } = ctx.caller;
  const target = { kind: "workspace", id: workspaceId };
  return write(ctx, { operation: "remove_sso", target, input, detail: {} }, async (tx, receipt) => {
    if (await tx.first(sql`SELECT FROM users WHERE id = ${userId} AND password_hash IS NULL`))
      throw invalid({
        path: "",
        message: "You have no password, and could not log in again. Set one by a reset link first.",
      });
    receipt.unchanged = !(await tx.repository(IdentityProvider).delete({ workspaceId })).affected;
    tx.enqueue(sql`DELETE FROM logins WHERE workspace_id = ${workspaceId} AND issuer IS NOT NULL`);
    return {};
  });
}
