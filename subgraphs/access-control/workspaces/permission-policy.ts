import { Arg, between, Check, Ctx, Field, ID, Input, InputType, Int, invalid, Mutation, ObjectType, OPTIONAL, Query, type RequestContext, Resolver, Scoped, WorkspaceRole } from "../../../schema";
import { sql, topics } from "../../../store";
import { MutationInput, write, Written } from "../receipts/write";
import { loadWorkspace, Workspace, WritePolicy } from "./workspace";

const DAY_SECONDS = 24 * 60 * 60;

@InputType("The parts of the permission policy to change. Give at least one.")
class SetPermissionPolicyInput extends MutationInput {
  @Field(() => ID, "The caller's workspace.")
  workspaceId!: string;

  @Field(() => WritePolicy, "What becomes of a call that writes.", OPTIONAL)
  writes?: WritePolicy | null;

  @Field(() => Int, "How long a countdown lasts under AUTO_APPROVE: 1 second to 24 hours.", OPTIONAL)
  @Check(between(1, DAY_SECONDS))
  countdownSeconds?: number | null;

  @Field(() => Int, "How long a request waits: 1 second to 24 hours.", OPTIONAL)
  @Check(between(1, DAY_SECONDS))
  requestTtlSeconds?: number | null;
}

@ObjectType("A workspace after a change.")
export class WorkspacePayload extends Written {
  @Field(() => Workspace, "The workspace as it is now.")
  workspace!: Workspace;
}

@Resolver()
export class PermissionPolicyResolver {
  @Query(() => Workspace, "The caller's workspace, with its settings.")
  @Scoped()
  @WorkspaceRole("member", { id: "id" })
  workspace(
    @Arg("id", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<Workspace> {
    return loadWorkspace(ctx);
  }

  @Mutation(() => WorkspacePayload, "Changes the permission policy. It holds for the next call of every session.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  async setPermissionPolicy(
    @Input(() => SetPermissionPolicyInput) input: SetPermissionPolicyInput,
    @Ctx() ctx: RequestContext,
  ): Promise<WorkspacePayload> {
    const { writes = null, countdownSeconds = null, requestTtlSeconds = null } = input;
    if ((writes ?? countdownSeconds ?? requestTtlSeconds) === null) {
      throw invalid({ path: "", message: "Give at least one setting to change." });
    }
    const id = ctx.caller.workspaceId;
    const target = { kind: "workspace", id };
    // Exclusive, so that no call starts under the old policy once this has returned.
    const change = { operation: "set_permission_policy", target, input, detail: {}, exclusive: true } as const;
    const { receiptId } = await write(ctx, change, async (tx, receipt) => {
      const wanted = sql`(coalesce(${writes}, writes), coalesce(${countdownSeconds}, countdown_seconds),
        coalesce(${requestTtlSeconds}, request_ttl_seconds))`;
      const changed = await tx.first<object>(sql`
        UPDATE workspaces SET (writes, countdown_seconds, request_ttl_seconds) = ${wanted}
        WHERE id = ${id} AND (writes, countdown_seconds, request_ttl_seconds) <> ${wanted}
        RETURNING writes, countdown_seconds, request_ttl_seconds`);
      receipt.unchanged = !changed;
      tx.wake(topics.inbox(id));
      return (receipt.detail = changed ?? {});
    });
    return { receiptId, workspace: await loadWorkspace(ctx) };
  }
}
