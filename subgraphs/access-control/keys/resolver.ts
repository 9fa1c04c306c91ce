import {
  agentAllows,
  Args,
  ArgsType,
  ByCredential,
  type Caller,
  checkAgentAccess,
  connectionOf,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Mutation,
  notFound,
  ObjectType,
  OPTIONAL,
  type Page,
  PageArgs,
  paginate,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
} from "../../../schema";
import { idIs, sql, type Sql, uuidOrNull } from "../../../store";
import { loadUser, Person } from "../people/user";
import { MutationInput, write, Written } from "../receipts/write";
import { CreateApiKeyInput, issueKey } from "./issue";
import { ApiKey, KeyKind } from "./key";
import { revokeKeys } from "./revoke";

const ApiKeyConnection = connectionOf(ApiKey);

@ArgsType()
class ApiKeysArgs extends PageArgs {
  @Field(() => KeyKind, "Only keys of this kind.", OPTIONAL)
  kind?: KeyKind | null;

  @Field(() => ID, "Only this agent's keys.", OPTIONAL)
  agentId?: string | null;
}

@ObjectType("A key after a change.")
class ApiKeyPayload extends Written {
  @Field(() => ApiKey, "The key.")
  key!: ApiKey;
}

@ObjectType("A key that has just been made.")
class CreateApiKeyPayload extends ApiKeyPayload {
  @Field(() => String, "The secret. It is shown this once, and is null on a replay.", OPTIONAL)
  secret!: string | null;
}

@InputType("A key to revoke.")
class RevokeApiKeyInput extends MutationInput {
  @Field(() => ID, "The key: one's own, or one of an agent that one administers.")
  keyId!: string;
}

/** One's own personal keys, and the keys of the agents that one administers. */
function managesKey(caller: Caller): Sql {
  return sql`api_keys.workspace_id = ${caller.workspaceId} AND (
    (api_keys.kind = 'personal' AND api_keys.created_by = ${caller.userId})
    OR api_keys.agent_id IN (SELECT agents.id FROM agents WHERE ${agentAllows(caller, "change_settings")}))`;
}

/** An agent's keys are among its settings, so the matrix refuses them. Another person's key is not found. */
async function findKey(ctx: RequestContext, id: string): Promise<ApiKey> {
  const { store, caller } = ctx;
  const key = await store.repository(ApiKey).findOneBy({ id: idIs(id), workspaceId: caller.workspaceId });
  if (!key || (key.kind === "personal" && key.createdBy !== caller.userId)) throw notFound("key");
  if (key.agentId) await checkAgentAccess(ctx, "change_settings", "id", key.agentId);
  return key;
}

@Resolver(() => ApiKey)
export class KeyResolver {
  @Query(() => ApiKeyConnection, "One's own keys and those of the agents that one administers, oldest first.")
  @Scoped("workspace:manage")
  apiKeys(@Args(() => ApiKeysArgs) args: ApiKeysArgs, @Ctx() ctx: RequestContext): Promise<Page<ApiKey>> {
    const where = sql`${managesKey(ctx.caller)} AND ${args.kind ? sql`kind = ${args.kind}` : sql`true`}
      AND ${args.agentId ? sql`agent_id = ${uuidOrNull(args.agentId)}` : sql`true`}`;
    return paginate(ctx, args, { select: sql`*`, from: sql`api_keys`, where, orderBy: ["created_at", "id"] });
  }

  @FieldResolver(() => Person, "Who made it.")
  createdByUser(@Root() key: ApiKey, @Ctx() ctx: RequestContext): Promise<Person | null> {
    return loadUser(ctx, key.createdBy);
  }

  @Mutation(
    () => CreateApiKeyPayload,
    "Makes a personal key or, with CHANGE_SETTINGS on an agent, a key of that agent.",
  )
  @ByCredential("login")
  async createApiKey(
    @Input(() => CreateApiKeyInput) input: CreateApiKeyInput,
    @Ctx() ctx: RequestContext,
  ): Promise<CreateApiKeyPayload> {
    const { keyId, ...issued } = await issueKey(ctx, input);
    return { ...issued, key: await findKey(ctx, keyId) };
  }

  @Mutation(
    () => ApiKeyPayload,
    "Revokes a key that the caller could have made. Its streams end, as do the gate tokens that it obtained.",
  )
  @ByCredential("login")
  async revokeApiKey(
    @Input(() => RevokeApiKeyInput) input: RevokeApiKeyInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ApiKeyPayload> {
    const { id, agentId } = await findKey(ctx, input.keyId);
    const change = {
      operation: "revoke_api_key",
      target: { kind: "api_key", id, agentId },
      input,
      detail: {},
    } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      receipt.unchanged = (await revokeKeys(tx, sql`id = ${id}`)) === 0;
      return { keyId: id };
    });
    return { receiptId, key: await findKey(ctx, id) };
  }
}
