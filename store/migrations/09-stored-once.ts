import type { QueryRunner } from "typeorm";
import { SqlMigration } from "../sql-migration";

const BATCH_ROWS = 1000;
const BATCH_BYTES = 8 * 1024 * 1024;

/** The parts of version 1's `data` that are not the call's. Each type of event has only some. */
interface OldData {
  text?: string;
  parent_tool_use_id?: string | null;
  tool_call?: { id: string };
  tool_use_id?: string;
  expires_at?: string;
  state?: string;
  cause?: string;
  answered_by?: { principal: object; actor_user_id: unknown; agent_id: unknown; display_name: unknown };
  phase?: string;
  admission_state?: string;
  usage?: { input_tokens: number; output_tokens: number };
  turn?: { outcome: string; terminal_reason: string };
}

interface OldEvent {
  session_id: string;
  number: number;
  type: string;
  data: OldData;
}

function detailOf({ type, data }: OldEvent): object {
  const { state, cause, answered_by: actor, parent_tool_use_id: parentCallId = null } = data;
  switch (type) {
    case "assistant":
      return { text: data.text ?? "", parentCallId };
    case "tool_use":
      return { parentCallId };
    case "question":
      return { expiresAt: data.expires_at };
    case "call_state":
      return {
        state,
        cause,
        answeredBy: actor && {
          principal: actor.principal,
          actorUserId: actor.actor_user_id,
          agentId: actor.agent_id,
          displayName: actor.display_name,
        },
      };
    case "tool_result":
      return { state };
    case "status":
      return { phase: data.phase, admissionState: data.admission_state };
    case "result":
      return {
        outcome: data.turn?.outcome,
        terminalReason: data.turn?.terminal_reason,
        inputTokens: data.usage?.input_tokens,
        outputTokens: data.usage?.output_tokens,
      };
    default:
      return data;
  }
}

function toolUseIdOf({ type, data }: OldEvent): string | undefined {
  if (type === "tool_use") return data.tool_call?.id;
  return ["question", "call_state", "tool_result"].includes(type) ? data.tool_use_id : undefined;
}

/** The JSON is read here, since SQL cannot look into any that holds a NUL. */
async function copyEvents(runner: QueryRunner): Promise<void> {
  for (let after: unknown[] = ["00000000-0000-0000-0000-000000000000", 0]; ;) {
    const batch = (await runner.query(
      `SELECT session_id, number, type, data FROM (
        SELECT *, sum(data_bytes) OVER (ORDER BY session_id, number) - data_bytes AS bytes_before FROM old_events
        WHERE (session_id, number) > ($1, $2) ORDER BY session_id, number LIMIT ${BATCH_ROWS}
      ) batch WHERE bytes_before < ${BATCH_BYTES} ORDER BY session_id, number`,
      after,
    )) as OldEvent[];
    const last = batch.at(-1);
    if (!last) return;
    await runner.query(
      `INSERT INTO events
      SELECT old.session_id, old.workspace_id, calls.id, old.occurred_at, old.number, old.turn_id, old.attempt_number,
        old.data_bytes, old.type, old.key, batch.detail::json
      FROM unnest($1::uuid[], $2::int[], $3::text[], $4::text[]) AS batch (session_id, number, tool_use_id, detail)
        CROSS JOIN LATERAL (SELECT * FROM old_events WHERE session_id = batch.session_id AND number = batch.number LIMIT 1) old
        LEFT JOIN LATERAL (SELECT id FROM calls WHERE session_id = batch.session_id AND tool_use_id = batch.tool_use_id
          AND coalesce(turn_id, 0) = coalesce(old.turn_id, 0) LIMIT 1) calls ON true`,
      [
        batch.map((event) => event.session_id),
        batch.map((event) => event.number),
        batch.map(toolUseIdOf),
        batch.map((event) => JSON.stringify(detailOf(event))),
      ],
    );
    after = [last.session_id, last.number];
  }
}

/**
 * Events refer to their call instead of copying its input and result, and a session's pull requests get a table
 * instead of being read from results. Events go to a new table, so that the old one's room is freed at once.
 */
export class StoredOnce1798000000009 extends SqlMigration {
  protected readonly script = `
    ALTER TABLE events RENAME TO old_events;
    ALTER INDEX events_pkey RENAME TO old_events_pkey;

    CREATE TABLE events (
      session_id uuid NOT NULL,
      workspace_id uuid NOT NULL,
      call_id uuid,
      occurred_at timestamptz NOT NULL DEFAULT now(),
      number integer NOT NULL,
      turn_id integer,
      attempt_number integer,
      -- About how long it is with its call's input or result, so that a reader can bound a batch.
      size integer NOT NULL,
      type text NOT NULL,
      key text,
      detail json NOT NULL,
      PRIMARY KEY (session_id, number),
      CONSTRAINT events_name_their_call
        CHECK ((call_id IS NOT NULL) = (type IN ('tool_use', 'question', 'call_state', 'tool_result')))
    );

    CREATE TABLE pull_requests (
      session_id uuid NOT NULL REFERENCES sessions,
      number bigint NOT NULL,
      PRIMARY KEY (session_id, number)
    );
    INSERT INTO pull_requests
    SELECT DISTINCT session_id, number::bigint
    FROM calls JOIN sessions ON sessions.id = calls.session_id,
      substring(result::text FROM '"number[\\\\]":([0-9]{1,15})') AS number
    WHERE sessions.kind = 'hosted' AND tool = 'mcp__github__create_pull_request' AND state = 'executed' AND number IS NOT NULL;
  `;

  override async up(runner: QueryRunner): Promise<void> {
    await super.up(runner);
    await copyEvents(runner);
    await runner.query("DROP TABLE old_events; ANALYZE events");
  }
}
