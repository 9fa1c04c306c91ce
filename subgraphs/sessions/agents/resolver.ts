// What sessions add to the agents subgraph's entities. An unseen session is absent from these counts too.
import {
  AgentAccess,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Int,
  Key,
  ObjectType,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  seesSession,
} from "../../../schema";
import { sql } from "../../../store";
import { AgentReference } from "../sessions/references";

@ObjectType("Lets an agent's new sessions use a credential. It holds the name, and never the value.", {
  name: "CredentialBinding",
})
@Key()
@Scoped("workspace:manage")
@AgentAccess("read_settings", { ofBinding: true })
export class BindingReference {
  @Field(() => ID, "Its id.") id!: string;
}

const loadBusy = rowLoader<{ agentId: string; running: number; needsInput: number }>(
  "agentId",
  (ids, { caller }) => sql`
    SELECT agent_id, count(*) FILTER (WHERE status = 'running')::int AS running,
      count(*) FILTER (WHERE status = 'needs_input')::int AS needs_input
    FROM sessions WHERE agent_id = ANY(${ids}) AND status IN ('running', 'needs_input') AND ${seesSession(caller)} GROUP BY agent_id`,
);

const loadHolders = rowLoader<{ id: string; count: number }>(
  "id",
  (ids, { caller }) => sql`
    SELECT binding.id, count(*)::int FROM credential_bindings binding JOIN sessions ON sessions.agent_id = binding.agent_id
    WHERE binding.id = ANY(${ids}) AND sessions.admission_state IN ('active', 'paused')
      AND sessions.terms->'credentialRefs' ? binding.credential_ref AND ${seesSession(caller)}
    GROUP BY binding.id`,
);

@Resolver(() => AgentReference)
export class AgentSessionsResolver {
  @FieldResolver(() => Int, "How many of its sessions that the caller sees are RUNNING.")
  async runningCount(@Root() { id }: AgentReference, @Ctx() ctx: RequestContext): Promise<number> {
    return (await loadBusy(ctx, id))?.running ?? 0;
  }

  @FieldResolver(() => Int, "How many of its sessions that the caller sees are NEEDS_INPUT.")
  async needsInputCount(@Root() { id }: AgentReference, @Ctx() ctx: RequestContext): Promise<number> {
    return (await loadBusy(ctx, id))?.needsInput ?? 0;
  }
}

@Resolver(() => BindingReference)
export class BindingSessionsResolver {
  @FieldResolver(
    () => Int,
    "How many open sessions that the caller sees began with this credential, and so keep it.",
  )
  async runningSessions(@Root() { id }: BindingReference, @Ctx() ctx: RequestContext): Promise<number> {
    return (await loadHolders(ctx, id))?.count ?? 0;
  }
}
