import {
  AgentAccess,
  type Caller,
  Check,
  checkAttachingKey,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  line,
  Mutation,
  newSecret,
  ObjectType,
  OPTIONAL,
  Refusal,
  type RequestContext,
  Resolver,
  Scoped,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { MutationInput, write } from "../../access-control";
import { basisFor, type SessionBasis } from "../../agents";
import { insertSession } from "../sessions/insert";
import type { Session } from "../sessions/session";
import { sessionTitle } from "../sessions/start";

@InputType(
  "A session for an agent that runs on the caller's side. With no agent or profile, it uses `attached`.",
)
class AttachSessionInput extends MutationInput {
  @Field(() => ID, "The agent whose active release it runs. An agent key's own, by default.", OPTIONAL)
  agentId?: string | null;

  @Field(() => String, "The same, by its slug.", OPTIONAL)
  agentSlug?: string | null;

  @Field(() => ID, "The profile to run on, with no agent.", OPTIONAL)
  profileId?: string | null;

  @Field(() => String, "Its title.", OPTIONAL)
  @Check(sessionTitle)
  title?: string | null;

  @Field(() => String, "The caller's own name for it. The same name finds the same open session.", OPTIONAL)
  @Check(line(255))
  externalId?: string | null;
}

@ObjectType("An attached session, and a way into its gate.")
class AttachedSession {
  @Field(() => ID, "The session.")
  sessionId!: string;

  @Field(
    () => String,
    "The bearer token for /gate. It dies with the session, or with the credential that asked for it.",
  )
  gateToken!: string;
}

async function findOpen(
  tx: Transaction,
  caller: Caller,
  externalId: string,
  basis: SessionBasis,
): Promise<string | undefined> {
  const creatorId = caller.userId ?? caller.principalId;
  // An agent's first calls often come together, each from a process of its own.
  await tx.run(sql`SELECT pg_advisory_xact_lock(hashtextextended(${`${creatorId} ${externalId}`}, 0))`);
  const open = await tx.first<Session>(sql`
    SELECT * FROM sessions WHERE coalesce(created_by_user_id, created_by_key_id) = ${creatorId}
      AND external_id = ${externalId} AND kind = 'attached' AND admission_state IN ('active', 'paused')`);
  // An agent's session outlives its release, and so that release's profile.
  if (open && (open.agentId ?? open.profileId) !== (basis.agentId ?? basis.profileId)) {
    throw new Refusal(
      "ALREADY_EXISTS",
      "An open session has this external id, with another agent or profile.",
    );
  }
  return open?.id;
}

@Resolver()
export class AttachResolver {
  @Mutation(
    () => AttachedSession,
    "Starts or finds an attached session. A key must have no scope beyond reading and writing sessions.",
  )
  @Scoped("sessions:write")
  @AgentAccess("start_session", { id: "input.agentId", slug: "input.agentSlug" })
  async attachSession(
    @Input(() => AttachSessionInput) input: AttachSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AttachedSession> {
    checkAttachingKey(ctx);
    const { caller } = ctx;
    const { externalId = null } = input;
    const agentId = input.agentId ?? (input.agentSlug || input.profileId ? null : caller.agentId);
    const { sessionId } = await write(
      ctx,
      { operation: "attach_session", input, detail: {} },
      async (tx, receipt) => {
        const basis = await basisFor(tx, ctx, { ...input, agentId, hosted: false });
        const found = externalId === null ? undefined : await findOpen(tx, caller, externalId, basis);
        const title = input.title ?? "Attached session";
        const id = found ?? (await insertSession(tx, ctx, basis, { kind: "attached", title, externalId }));
        receipt.unchanged = found !== undefined;
        receipt.target = { sessionId: id };
        receipt.detail = { profileId: basis.profileId, releaseId: basis.releaseId };
        return { sessionId: id };
      },
    );

    // Apart from the write, since a replay needs a token too and a receipt may hold no secret.
    const { secret, hash } = newSecret("gate");
    await ctx.store.run(sql`INSERT INTO gate_tokens (token_hash, workspace_id, session_id, login_id, key_id)
      VALUES (${hash}, ${caller.workspaceId}, ${sessionId}, ${caller.loginId}, ${caller.keyId})`);
    return { sessionId, gateToken: secret };
  }
}
