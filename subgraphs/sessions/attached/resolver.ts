import {
  AgentAccess,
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
  type RequestContext,
  Resolver,
  Scoped,
} from "../../../schema";
import { sql } from "../../../store";
import { maskForCaller, MutationInput, recordHookReport, write } from "../../access-control";
import { sessionConfigFor, type SessionTerms } from "../../agents";
import { insertSession } from "../sessions/insert";
import { sessionTitle, titleFrom } from "../sessions/title";
import { findOpen } from "./find-open";
import { assertReplaceable } from "./replace";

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

  @Field(
    () => String,
    "What its agent was first asked. Unless it is blank, its start is the title.",
    OPTIONAL,
  )
  prompt?: string | null;

  @Field(() => String, "The caller's own name for it. The same name finds the same open session.", OPTIONAL)
  @Check(line(255))
  externalId?: string | null;

  @Field(
    () => ID,
    "The caller's session that this one follows. Refused if that has ended, unless for being idle.",
    OPTIONAL,
  )
  replacesSessionId?: string | null;

  @Field(() => String, "The coding agent whose hook this is. Admins see it beside the member.", OPTIONAL)
  @Check(line(60))
  program?: string | null;

  @Field(() => String, "That program's version.", OPTIONAL)
  @Check(line(60))
  programVersion?: string | null;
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

  @Field(() => Boolean, "Whether its profile confines commands, for a client that can.")
  confines!: boolean;

  @Field(() => Boolean, "Whether its profile only watches an agent that has prompts of its own.")
  watches!: boolean;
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
    const masked = await maskForCaller(ctx, { prompt: input.prompt, title: input.title });
    const title = titleFrom(masked.prompt ?? "") || (masked.title ?? "Attached session");
    const { sessionId } = await write(
      ctx,
      { operation: "attach_session", input, detail: {}, concurrent: true },
      async (tx, receipt) => {
        if (input.replacesSessionId) await assertReplaceable(tx, caller, input.replacesSessionId);
        const request = { ...input, agentId, hosted: false };
        const found = externalId === null ? undefined : await findOpen(tx, caller, externalId, request);
        receipt.unchanged = found !== undefined;
        if (found) return { sessionId: found };

        const config = await sessionConfigFor(tx, ctx, request);
        const id = await insertSession(tx, ctx, config, { kind: "attached", title, externalId });
        receipt.target = { sessionId: id };
        receipt.detail = { profileId: config.profileId, releaseId: config.releaseId };
        return { sessionId: id };
      },
    );

    // Apart from the write, since a replay needs a token too and a receipt may hold no secret.
    const { secret, hash } = newSecret("gate");
    await ctx.store.run(sql`INSERT INTO gate_tokens (token_hash, workspace_id, session_id, login_id, key_id)
      VALUES (${hash}, ${caller.workspaceId}, ${sessionId}, ${caller.loginId}, ${caller.keyId})`);
    if (input.program) await recordHookReport(ctx, input.program, input.programVersion);
    const { terms } = await ctx.store.one<{ terms: SessionTerms }>(
      sql`SELECT terms FROM sessions WHERE id = ${sessionId}`,
    );
    const { confine: confines = false, watch: watches = false } = terms.attached ?? {};
    return { sessionId, gateToken: secret, confines, watches };
  }
}
