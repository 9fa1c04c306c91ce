import {
  Ctx,
  Field,
  FieldResolver,
  ID,
  JSONObject,
  Key,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  seesSession,
  WorkspaceRole,
} from "../../../schema";
import { sql } from "../../../store";
import { loadInput } from "../calls/contents";
import { Redaction } from "../calls/masking";

@ObjectType("One thing that happened in the workspace, sealed into its hash chain.", { name: "AuditEntry" })
@Key()
@Scoped("workspace:manage")
@WorkspaceRole("admin")
export class AuditEntryReference {
  @Field(() => ID, "Its place in the workspace's chain: 1, 2, 3 and so on, with no gaps.") id!: string;
}

@ObjectType("What the audit log leaves with a call's session.")
class AuditedCall {
  @Field(() => String, "The call's summary.") summary!: string;
  @Field(
    () => String,
    "Why, for a verdict, an answer or a denial: the rule's reason, or the person's.",
    OPTIONAL,
  )
  reason!: string | null;
  @Field(
    () => Redaction,
    "Set if `input` is no longer what ran, and so no longer gives the digest.",
    OPTIONAL,
  )
  redaction!: Redaction | null;
  @Field(
    () => String,
    "The entry's `input_digest` is the SHA-256 of this salt and `[tool, input]`, as compact JSON with sorted keys.",
  )
  inputSalt!: string;
  id!: string;
  position!: string;
}

const reason = sql`CASE WHEN entry.action = 'call_verdict' THEN calls.reason ELSE (
  SELECT answers.reason FROM answers WHERE answers.call_id = calls.id
    AND (answers.receipt_id::text = entry.detail->>'receipt_id' OR (entry.action = 'call_denied' AND decision = 'deny'))
  LIMIT 1) END`;

const loadAuditedCall = rowLoader<AuditedCall>(
  "position",
  (positions, { caller }) => sql`
    SELECT entry.position::text, calls.id, calls.summary, calls.redaction, calls.input_salt, ${reason} AS reason
    FROM audit_entries entry JOIN calls ON calls.id = entry.call_id JOIN sessions ON sessions.id = calls.session_id
    WHERE entry.workspace_id = ${caller.workspaceId} AND entry.position = ANY(${positions.filter((text) => /^\d{1,18}$/.test(text))})
      AND ${seesSession(caller)}`,
  "text",
);

@Resolver(() => AuditEntryReference)
export class AuditedCallResolver {
  @FieldResolver(
    () => AuditedCall,
    "The call that it is about. Null unless the caller sees that call's session.",
    OPTIONAL,
  )
  call(@Root() { id }: AuditEntryReference, @Ctx() ctx: RequestContext): Promise<AuditedCall | null> | null {
    return ctx.caller.scopes.includes("sessions:read") ? loadAuditedCall(ctx, id) : null;
  }
}

@Resolver(() => AuditedCall)
export class AuditedInputResolver {
  @FieldResolver(() => JSONObject, "Its exact parameters.")
  input(@Root() call: AuditedCall, @Ctx() ctx: RequestContext): Promise<object> {
    return loadInput(ctx, call);
  }
}
