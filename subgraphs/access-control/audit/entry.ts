import {
  Actor,
  DateTime,
  Field,
  ID,
  JSONObject,
  Key,
  ObjectType,
  OPTIONAL,
  rowLoader,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";

@ObjectType("One thing that happened in the workspace, sealed into its hash chain.")
@Key()
@Scoped("workspace:manage")
@WorkspaceRole("admin")
export class AuditEntry {
  @Field(() => ID, "Its place in the workspace's chain: 1, 2, 3 and so on, with no gaps.")
  id!: string;

  @Field(() => ID, "Its workspace.")
  workspaceId!: string;

  @Field(() => String, "What happened, such as `create_team`. What happens to a call starts with `call_`.")
  action!: string;

  @Field(() => Actor, "Who did it.")
  actor!: Actor;

  @Field(() => ID, "The session that it is about.", OPTIONAL)
  sessionId!: string | null;

  @Field(() => ID, "The agent that it is about.", OPTIONAL)
  agentId!: string | null;

  @Field(() => ID, "The call that it is about.", OPTIONAL)
  callId!: string | null;

  @Field(
    () => JSONObject,
    "The particulars, spelled as on /v1. Of a call's input there is only a salted digest.",
  )
  detail!: object;

  @Field(() => DateTime, "When it happened.")
  occurredAt!: Date;

  @Field(() => String, "The hash of the entry before it. For the first, 64 zeros.")
  previousHash!: string;

  @Field(
    () => String,
    "SHA-256, in hex, of its exported line without `hash`, as compact JSON with sorted keys.",
  )
  hash!: string;
}

/** Most actors are the policy or a runner, which have none of these, so a null is not stored. */
const wholeActor = sql`'{"actorUserId": null, "agentId": null, "displayName": null}' || actor`;

/** What a row of `audit_entries` says before it is sealed. */
export const contentColumns = sql`workspace_id, action, ${wholeActor} AS actor, session_id, agent_id, call_id, detail, occurred_at`;

// A row's own id is never shown: it counts other workspaces' entries too, and commits out of order.
export const entryColumns = sql`position::text AS id, ${contentColumns},
  encode(previous_hash, 'hex') AS previous_hash, encode(hash, 'hex') AS hash`;

const isPosition = (id: string): boolean => /^\d{1,18}$/.test(id);

export const loadAuditEntry = rowLoader<AuditEntry>(
  "id",
  (ids, { caller }) => sql`SELECT ${entryColumns} FROM audit_entries
    WHERE workspace_id = ${caller.workspaceId} AND position = ANY(${ids.filter(isPosition)})`,
  "text",
);
