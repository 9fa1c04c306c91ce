import { z } from "zod";
import {
  ApiError,
  Check,
  Ctx,
  Field,
  Input,
  InputType,
  invalid,
  Mutation,
  newSecret,
  ObjectType,
  OPTIONAL,
  Public,
  Query,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { beginSsoLogin } from "../logins/begin";
import { recordRefusal } from "../logins/failed";
import { Login, loginOf } from "../logins/login";
import { emailAddress } from "../people/user";
import { exclusiveWorkspaceLock } from "../workspaces/lock";
import { identify } from "./identify";
import { authorizationUrl, describeFailure, fetchClaims } from "./openid";
import { findProvider, type IdentityProvider, loginRefused, redirectUri } from "./provider";
import { syncTeams } from "./sync-teams";

const workspaceSlug = z.string().trim().toLowerCase().max(64);

@ObjectType("Whether a login page should offer single sign-on.")
class SsoOffer {
  @Field(() => Boolean, "Whether any workspace on this server has it.")
  available!: boolean;

  @Field(() => Boolean, "Whether several have, so that the person must name theirs.")
  needsWorkspace!: boolean;
}

@InputType("Where to log in.")
class BeginSsoInput {
  @Field(() => String, "The workspace's slug. It can be left out if only one has single sign-on.", OPTIONAL)
  @Check(workspaceSlug)
  workspace?: string | null;
}

@ObjectType("A login that goes on at the identity provider.")
class BeginSsoPayload {
  @Field(() => String, "Where to send the browser. It comes back to `/sso/SLUG`.")
  authorizationUrl!: string;

  @Field(() => String, "A secret for the browser to keep until then.")
  attempt!: string;
}

@InputType("What the browser has when it is back from the identity provider.")
class FinishSsoInput {
  @Field(() => String, "The slug in the address that it came back to.")
  @Check(workspaceSlug)
  workspace!: string;

  @Field(() => String, "That address's query string.")
  @Check(z.string().max(16_384))
  query!: string;

  @Field(() => String, "The secret from `beginSso`.")
  @Check(z.string().min(32).max(256))
  attempt!: string;
}

type Offered = IdentityProvider & { slug: string };

/** Two at most, which tells one from several. */
function offeredProviders(db: Queryable, slug: string | null): Promise<Offered[]> {
  return db.rows(sql`
    SELECT identity_providers.*, slug FROM identity_providers JOIN workspaces ON workspaces.id = workspace_id
    WHERE slug = coalesce(${slug}, slug) LIMIT 2`);
}

async function providerOf(db: Queryable, slug: string | null): Promise<Offered> {
  const [provider, another] = await offeredProviders(db, slug);
  if (another)
    throw invalid({ path: "workspace", message: "is required, since several have single sign-on" });
  if (!provider)
    throw new ApiError("NOT_FOUND", `No workspace ${slug ? "of that name " : ""}has single sign-on.`);
  return provider;
}

function providerFailed(ctx: RequestContext, { issuer }: IdentityProvider, failure: unknown): never {
  const cause = describeFailure(failure);
  ctx.log.warn({ issuer, cause }, "single sign-on failed");
  throw loginRefused("provider_failed", `Logging in with the identity provider failed: ${cause}.`);
}

@Resolver()
export class SsoLoginResolver {
  @Query(() => SsoOffer, "Whether a login page should offer single sign-on.")
  @Public()
  async ssoOffer(@Ctx() { store }: RequestContext): Promise<SsoOffer> {
    const { length } = await offeredProviders(store, null);
    return { available: length > 0, needsWorkspace: length > 1 };
  }

  @Mutation(() => BeginSsoPayload, "Begins a login by single sign-on. It stores nothing.")
  @Public()
  async beginSso(
    @Input(() => BeginSsoInput) input: BeginSsoInput,
    @Ctx() ctx: RequestContext,
  ): Promise<BeginSsoPayload> {
    const provider = await providerOf(ctx.store, input.workspace || null);
    const attempt = newSecret("other").secret;
    const url = await authorizationUrl(
      provider,
      ctx.settings,
      redirectUri(ctx.settings, provider.slug),
      attempt,
    ).catch((failure: unknown) => providerFailed(ctx, provider, failure));
    return { authorizationUrl: url, attempt };
  }

  @Mutation(
    () => Login,
    "Sets the login cookie for 12 hours, and the person's teams by their groups. A newcomer joins. A refusal is " +
      "UNAUTHORIZED, with a `reason_code`.",
  )
  @Public({ setsCookie: true })
  async finishSso(
    @Input(() => FinishSsoInput) input: FinishSsoInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Login> {
    const asked = await providerOf(ctx.store, input.workspace);
    const callback = Object.assign(new URL(redirectUri(ctx.settings, asked.slug)), { search: input.query });
    const claims = await fetchClaims(asked, ctx.settings, callback, input.attempt).catch((failure: unknown) =>
      providerFailed(ctx, asked, failure),
    );

    const who = {
      email: emailAddress.safeParse(claims.email).data,
      issuer: asked.issuer,
      subject: claims.sub,
    };
    const { user, expiresAt } = await ctx.store
      .transaction(async (tx) => {
        tx.enqueue(exclusiveWorkspaceLock(asked.workspaceId));
        const provider = await findProvider(tx, asked.workspaceId);
        if (provider?.issuer !== asked.issuer)
          throw loginRefused(
            "provider_failed",
            "The workspace's identity provider has just changed. Try again.",
          );
        const user = await identify(tx, provider, claims);
        await syncTeams(tx, provider, user, claims);
        return { user, expiresAt: await beginSsoLogin(tx, ctx, user, provider.issuer) };
      })
      .catch((error: unknown) => recordRefusal(ctx, asked.workspaceId, who, error));
    return loginOf(ctx, user, expiresAt);
  }
}
