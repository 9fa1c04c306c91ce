import {
  Args,
  ArgsType,
  ByCredential,
  Ctx,
  Field,
  Float,
  ID,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
} from "../../../schema";
import { Workspace } from "../workspaces/workspace";
import { EMPTY_CHAIN } from "./chain";
import { sealAll } from "./seal";
import { ChainCheck, checkStretch } from "./verify";

@ArgsType()
class CheckChainArgs {
  @Field(() => ID, "Whose chain to check.")
  workspaceId!: string;

  @Field(() => [String], "Head hashes that were kept elsewhere, to look out for.")
  kept!: string[];

  @Field(() => Float, "To go on: the `length` of the last answer.", OPTIONAL)
  length?: number | null;

  @Field(() => String, "To go on: the `hash` of the last answer.", OPTIONAL)
  hash?: string | null;
}

@Resolver()
export class VerifyResolver {
  @Query(() => [Workspace], "Internal: the server's workspaces, oldest first.")
  @ByCredential("operator_token")
  allWorkspaces(@Ctx() ctx: RequestContext): Promise<Workspace[]> {
    return ctx.store.repository(Workspace).find({ order: { createdAt: "ASC", id: "ASC" } });
  }

  @Query(() => ChainCheck, "Internal: checks the next stretch of a workspace's audit chain.")
  @ByCredential("operator_token")
  async checkAuditChain(
    @Args(() => CheckChainArgs) { workspaceId, kept, length, hash }: CheckChainArgs,
    @Ctx() { store }: RequestContext,
  ): Promise<ChainCheck> {
    if (!length) await sealAll(store);
    return checkStretch(store, workspaceId, length && hash ? { length, hash } : EMPTY_CHAIN, kept);
  }
}
