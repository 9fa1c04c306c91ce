import { z } from "zod";
import {
  actorOf,
  AgentAccess,
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { MutationInput, setWorkspaceHalt, write, Written } from "../../access-control";
import { setAgentHalt } from "../../agents";
import { changeSession, type SessionKey } from "../../sessions";
import { cancelUnstarted } from "../calls/move-call";

@InputType("A halt, or its end.")
class HaltInput extends MutationInput {
  @Field(
    () => String,
    "Why, in 500 characters at most. Everyone who sees what is halted can read it.",
    OPTIONAL,
  )
  @Check(
    z
      .string()
      .trim()
      .max(500)
      .transform((text) => text || null),
  )
  reason?: string | null;
}

@InputType("A workspace to halt or resume.")
class WorkspaceHaltInput extends HaltInput {
  @Field(() => ID, "The caller's workspace.") workspaceId!: string;
}

@InputType("An agent to halt or resume.")
class AgentHaltInput extends HaltInput {
  @Field(() => ID, "The agent.") agentId!: string;
}

async function cancelWaitingCalls(
  tx: Transaction,
  { caller }: RequestContext,
  agentId: string | null,
  why: string,
): Promise<void> {
  const waiting = await tx.rows<SessionKey>(sql`
    SELECT DISTINCT calls.workspace_id, calls.session_id FROM calls JOIN sessions ON sessions.id = calls.session_id
    WHERE calls.workspace_id = ${caller.workspaceId} AND calls.state IN ('pending', 'approved')
      AND (${agentId}::uuid IS NULL OR sessions.agent_id = ${agentId})`);
  for (const key of waiting)
    await changeSession(tx, key, (session) => cancelUnstarted(session, actorOf(caller), why));
}

/**
 * Every start holds the workspace's lock shared, and reads the halt after taking it. This takes the lock
 * exclusively, so once it has returned no call starts, on any replica.
 */
function setHalt(
  ctx: RequestContext,
  verb: "halt" | "resume",
  input: WorkspaceHaltInput | AgentHaltInput,
): Promise<Written> {
  const reason = input.reason ?? null;
  const agentId = "agentId" in input ? input.agentId.toLowerCase() : null;
  const target = { kind: agentId ? "agent" : "workspace", id: agentId ?? ctx.caller.workspaceId } as const;
  const change = {
    operation: `${verb}_${target.kind}`,
    target,
    input,
    detail: { reason },
  } as const;
  return write(ctx, change, async (tx, receipt) => {
    const halt = verb === "halt" ? { reason } : null;
    receipt.unchanged = !(await (agentId ? setAgentHalt : setWorkspaceHalt)(tx, target.id, halt));
    if (halt)
      await cancelWaitingCalls(
        tx,
        ctx,
        agentId,
        `the ${target.kind} was halted${reason ? ` (${reason})` : ""}`,
      );
    return {};
  });
}

@Resolver()
export class HaltResolver {
  @Mutation(
    () => Written,
    "Cancels every call that has not started, and denies new ones until the workspace is resumed.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  haltWorkspace(
    @Input(() => WorkspaceHaltInput) input: WorkspaceHaltInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return setHalt(ctx, "halt", input);
  }

  @Mutation(() => Written, "Ends the workspace's halt. What was cancelled stays so.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "input.workspaceId" })
  resumeWorkspace(
    @Input(() => WorkspaceHaltInput) input: WorkspaceHaltInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return setHalt(ctx, "resume", input);
  }

  @Mutation(
    () => Written,
    "Cancels an agent's calls that have not started, and denies new ones until it is resumed.",
  )
  @Scoped("workspace:manage")
  @AgentAccess("change_settings", { id: "input.agentId" })
  haltAgent(
    @Input(() => AgentHaltInput) input: AgentHaltInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return setHalt(ctx, "halt", input);
  }

  @Mutation(() => Written, "Ends an agent's halt. What was cancelled stays so.")
  @Scoped("workspace:manage")
  @AgentAccess("change_settings", { id: "input.agentId" })
  resumeAgent(
    @Input(() => AgentHaltInput) input: AgentHaltInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return setHalt(ctx, "resume", input);
  }
}
