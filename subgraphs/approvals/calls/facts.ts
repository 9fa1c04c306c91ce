import type { Operation, Rules, Stop, WritePolicy } from "../../../policy";
import { sql, type Transaction } from "../../../store";
import { whyUnrunnable } from "../../agents";
import { hasEnded, type Session } from "../../sessions";
import { isCallNamed } from "./call";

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
export function loadFacts(
  tx: Transaction,
  sessionId: string,
  { tool, toolUseId }: { tool: string; toolUseId: string },
): Promise<Facts> {
  return tx.one(sql`
    SELECT clock_timestamp() AS now, workspaces.writes, workspaces.countdown_seconds,
      least(workspaces.request_ttl_seconds, sessions.request_ttl_seconds) AS ttl_seconds,
      coalesce(${whyUnrunnable(sql`sessions`)}, CASE
        WHEN agents.halted_at IS NOT NULL THEN 'agent_halted'
        WHEN workspaces.halted_at IS NOT NULL THEN 'workspace_halted'
      END) AS stop,
      declared.operation, declared.approvals, declared.summary_template, declared.link_path,
      turns.interrupted,
      EXISTS (SELECT FROM calls WHERE session_id = sessions.id AND ${isCallNamed(toolUseId, sql`sessions.current_turn_id`)}) AS recorded
    FROM sessions JOIN workspaces ON workspaces.id = sessions.workspace_id
      LEFT JOIN agents ON agents.id = sessions.agent_id
      LEFT JOIN declared_tools declared ON declared.workspace_id = workspaces.id AND declared.name = ${tool}
      LEFT JOIN turns ON turns.session_id = sessions.id AND turns.id = sessions.current_turn_id
    WHERE sessions.id = ${sessionId}`);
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
