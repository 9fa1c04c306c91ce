import { declarationFor, type Operation, type Rules, type Stop, type WritePolicy } from "../../../policy";
import { sql, type Transaction } from "../../../store";
import { type Declaration, declarationsLike, whyUnrunnable } from "../../agents";
import { hasEnded, type Session } from "../../sessions";
import { isCallNamed } from "./find-calls";

/** What a verdict needs beyond the session's own row. It is read after the locks, so it is current. */
export interface Facts {
  now: Date;
  stop: Stop | null;
  writes: WritePolicy;
  countdownSeconds: number;
  /** How long a request waits for its answer, and then an approval for its start. */
  ttlSeconds: number;
  operation: Operation | null;
  approvals: number | null;
  summaryTemplate: string | null;
  linkPath: string | null;
  /** Of the running turn. Null in an attached session. */
  interrupted: boolean | null;
  /** Whether the call has a record already. */
  recorded: boolean;
}

/** It needs nothing from the session's row, so that it can follow the locks without a round trip between. */
export async function loadFacts(
  tx: Transaction,
  sessionId: string,
  { tool, toolUseId }: { tool: string; toolUseId: string },
): Promise<Facts> {
  const { declarations, ...facts } = await tx.one<
    Omit<Facts, keyof Declared> & { declarations: Declaration[] }
  >(sql`
    SELECT clock_timestamp() AS now, workspaces.writes, workspaces.countdown_seconds,
      least(workspaces.request_ttl_seconds, sessions.request_ttl_seconds) AS ttl_seconds,
      coalesce(${whyUnrunnable(sql`sessions`)}, CASE
        WHEN agents.halted_at IS NOT NULL THEN 'agent_halted'
        WHEN workspaces.halted_at IS NOT NULL THEN 'workspace_halted'
      END) AS stop,
      ${declarationsLike(sql`workspaces.id`, sql`${tool}::text`)} AS declarations,
      turns.interrupted,
      EXISTS (SELECT FROM calls WHERE session_id = sessions.id AND ${isCallNamed(toolUseId, sql`sessions.current_turn_id`)}) AS recorded
    FROM sessions JOIN workspaces ON workspaces.id = sessions.workspace_id
      LEFT JOIN agents ON agents.id = sessions.agent_id
      LEFT JOIN turns ON turns.session_id = sessions.id AND turns.id = sessions.current_turn_id
    WHERE sessions.id = ${sessionId}`);
  return { ...facts, ...declaredFacts(tool, declarations) };
}

type Declared = Pick<Facts, "operation" | "approvals" | "summaryTemplate" | "linkPath">;

export function declaredFacts(tool: string, declarations: Declaration[]): Declared {
  const {
    operation = null,
    approvals = null,
    summaryTemplate = null,
    linkPath = null,
  } = declarationFor(tool, declarations) ?? {};
  return { operation, approvals, summaryTemplate, linkPath };
}

export function rulesFor(
  session: Session,
  facts: Pick<Facts, "stop" | "writes" | "operation" | "approvals">,
): Rules {
  const { tools, toolPolicy, push, house } = session.terms;
  const { operation, approvals } = facts;
  return {
    stop: hasEnded(session) ? "session_ended" : facts.stop,
    tools,
    toolPolicy,
    mode: session.permissionMode,
    sandboxed: session.isolation === "sandbox",
    writes: facts.writes,
    declared: operation && { operation, approvals: approvals ?? 1 },
    push,
    house,
    remembered: false,
  };
}
