import { BUILTIN_TOOLS, defaultRules, isOffered, REPOSITORY_TOOLS, type WritePolicy } from "../../../policy";
import { Field, ID, JSONObject, ObjectType, OPTIONAL } from "../../../schema";
import { sql } from "../../../store";
import { findMcpServers, findRepositories, PermissionMode, RuntimeKind } from "../../agents";
import { EventType } from "../events/event";
import { v1Data } from "../events/present";
import { type StoredEvent, withCalls } from "../events/stored";
import type { LockedSession } from "../sessions/locked-session";
import { Isolation } from "../sessions/session";
import { attemptId, type Turn } from "../turns/turn";

@ObjectType("Internal: a repository that a worker may clone.")
class ClaimRepository {
  @Field(() => ID, "Its id.") id!: string;
  @Field(() => String, "Its address. Null for `sample-app`, which the worker makes.", OPTIONAL) url!:
    string | null;
  @Field(() => String, "The branch to start from.") branch!: string;
  @Field(() => String, "The name of its credential.", OPTIONAL) credentialRef!: string | null;
}

@ObjectType("Internal: an MCP server that a worker may call.")
class ClaimMcpServer {
  @Field(() => String, "Its name.") name!: string;
  @Field(() => String, "Its address.") url!: string;
  @Field(() => String, "The name of its credential.", OPTIONAL) credentialRef!: string | null;
}

@ObjectType("Internal: an event that an earlier attempt at the turn left.")
class ClaimEvent {
  @Field(() => EventType, "What kind it is.") type!: EventType;
  @Field(() => JSONObject, "Its data.") data!: object;
}

@ObjectType("Internal: a turn that came before.")
class ClaimEarlierTurn {
  @Field(() => String, "What the agent was told.") message!: string;
  @Field(() => String, "What it replied, if it did.", OPTIONAL) result!: string | null;
}

@ObjectType("Internal: a turn that a worker now holds, with all that it needs to run it.")
export class Claim {
  @Field(() => String, "Opens this turn and its session's gate, for 15 seconds at a time.")
  leaseToken!: string;
  @Field(() => ID, "The session.") sessionId!: string;
  @Field(() => ID, "The turn.") turnId!: number;
  @Field(() => ID, "This attempt at it.") attemptId!: string | null;
  @Field(() => String, "What the agent is told.") message!: string;
  @Field(() => RuntimeKind, "What plays the agent.") runtimeKind!: RuntimeKind;
  @Field(() => String, "The model.") model!: string;
  @Field(() => PermissionMode, "The session's mode.") permissionMode!: PermissionMode;
  @Field(() => Isolation, "How tools are to run.") isolation!: Isolation;
  @Field(() => [String], "The platform's own tools to offer the model.") tools!: string[];
  @Field(() => ClaimRepository, "The repository to work in.", OPTIONAL) repository!: ClaimRepository | null;
  @Field(() => String, "The session's latest checkpoint.", OPTIONAL) checkpoint!: string | null;
  @Field(() => [ClaimRepository], "The repositories that the agent may attach.")
  attachableRepositories!: ClaimRepository[];
  @Field(() => [ClaimMcpServer], "The session's MCP servers.") mcpServers!: ClaimMcpServer[];
  @Field(() => [ClaimEvent], "The turn's events so far.") history!: ClaimEvent[];
  @Field(() => [ClaimEarlierTurn], "The turns before it, oldest first.") earlierTurns!: ClaimEarlierTurn[];
}

export async function describeClaim(
  { tx, row }: LockedSession,
  turn: Turn,
): Promise<Omit<Claim, "leaseToken" | "isolation">> {
  const { id, workspaceId, terms, repositoryId } = row;
  const { writes } = await tx.one<{ writes: WritePolicy }>(
    sql`SELECT writes FROM workspaces WHERE id = ${workspaceId}`,
  );
  const rules = defaultRules({ tools: terms.tools, toolPolicy: terms.toolPolicy, writes });
  const repositories = await findRepositories(tx, workspaceId, [
    ...new Set([repositoryId ?? [], terms.attachableRepositoryIds].flat()),
  ]);
  const servers = await findMcpServers(tx, workspaceId, terms.credentialRefs);
  const history = await tx.rows<StoredEvent>(
    sql`${withCalls(sql`SELECT * FROM events WHERE session_id = ${id} AND turn_id = ${turn.id}`)} ORDER BY number`,
  );
  const exactCalls = await tx.rows<{ id: string; exact: Partial<StoredEvent> }>(
    sql`SELECT id, exact FROM calls WHERE session_id = ${id} AND exact IS NOT NULL`,
  );
  const exact = new Map(exactCalls.map((call) => [call.id, call.exact]));
  for (const event of history) {
    const { input = event.input, result = event.result } = exact.get(event.callId) ?? {};
    Object.assign(event, { input, result: event.result && result });
  }
  return {
    sessionId: id,
    turnId: turn.id,
    attemptId: attemptId(turn.attempts),
    message: turn.exactMessage ?? turn.message,
    runtimeKind: row.runtimeKind,
    model: row.model,
    permissionMode: row.permissionMode,
    tools: [...BUILTIN_TOOLS, ...REPOSITORY_TOOLS].filter((tool) => isOffered(tool, rules)),
    repository: repositories.find((repository) => repository.id === repositoryId) ?? null,
    checkpoint: row.checkpoint,
    attachableRepositories: repositories.filter((repository) =>
      terms.attachableRepositoryIds.includes(repository.id),
    ),
    mcpServers: servers.filter(({ name }) => terms.tools.reachableServers?.includes(name)),
    history: history.map((event) => ({ type: event.type, data: v1Data(event) })),
    earlierTurns: await tx.rows(sql`
      SELECT coalesce(exact_message, message) AS message,
        CASE WHEN state = 'completed' THEN coalesce(exact_result_text, result_text) END AS result
      FROM turns WHERE session_id = ${id} AND id < ${turn.id} ORDER BY id`),
  };
}
