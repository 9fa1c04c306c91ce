import { z } from "zod";
import {
  AgentAccess,
  assertFits,
  between,
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Int,
  invalid,
  Mutation,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  SessionAccess,
} from "../../../schema";
import { maskForCaller, MutationInput, ReceiptStatus, write } from "../../access-control";
import { assertRunnable, sessionConfigFor } from "../../agents";
import { queueTurn } from "../turns/queue";
import { insertSession } from "./insert";
import { changeSession } from "./locked-session";
import { assertOpen, loadSession, Session, type SessionOutline } from "./session";
import { sessionTitle, titleFrom } from "./title";

const MAX_MESSAGE_BYTES = 32_768;

@InputType("How long a session's requests wait.")
class PermissionWaitInput {
  @Field(() => Int, "Seconds until a request expires. It can only shorten the workspace's setting.")
  @Check(between(1, 24 * 60 * 60))
  expireAfterSeconds!: number;
}

@InputType("A message for an agent.")
class MessageInput extends MutationInput {
  @Field(() => String, `What to tell the agent: ${MAX_MESSAGE_BYTES} bytes at most.`)
  @Check(z.string().regex(/\S/, "must not be blank"))
  message!: string;
}

@InputType("A hosted session to start. Give a profile or a release.")
class CreateSessionInput extends MessageInput {
  @Field(() => ID, "The profile to run on. A release supplies its own.", OPTIONAL)
  profileId?: string | null;

  @Field(() => ID, "The release of an agent to run.", OPTIONAL)
  agentReleaseId?: string | null;

  @Field(() => ID, "The repository to work in.", OPTIONAL)
  repositoryId?: string | null;

  @Field(() => [ID], "More repositories that the agent may attach, for reading.", OPTIONAL)
  attachedRepositoryIds?: string[] | null;

  @Field(() => String, "One of the profile's models.", OPTIONAL)
  model?: string | null;

  @Field(() => String, "Its title. By default, the start of the message.", OPTIONAL)
  @Check(sessionTitle)
  title?: string | null;

  @Field(() => PermissionWaitInput, "How long its requests wait.", OPTIONAL)
  permissionWait?: PermissionWaitInput | null;
}

@InputType("A message for a hosted session.")
class SendMessageInput extends MessageInput {
  @Field(() => ID, "The session.")
  sessionId!: string;
}

@ObjectType("A turn that has been queued.")
class QueuedTurn {
  @Field(() => ID, "Its session.")
  sessionId!: string;

  @Field(() => ID, "Its id in that session.")
  turnId!: string;

  @Field(() => ID, "The change's receipt, which succeeds when a worker takes the turn.")
  receiptId!: string | null;

  @Field(() => ReceiptStatus, "The receipt's status when it was made.")
  receiptStatus!: ReceiptStatus;
}

@Resolver(() => QueuedTurn)
export class StartResolver {
  @FieldResolver(() => Session, "The session as it is now.", OPTIONAL)
  session(@Root() { sessionId }: QueuedTurn, @Ctx() ctx: RequestContext): Promise<SessionOutline | null> {
    return loadSession(ctx, sessionId);
  }

  @Mutation(() => QueuedTurn, "Starts a hosted session, and queues its first turn.")
  @Scoped("sessions:write")
  @AgentAccess("start_session", { release: "input.agentReleaseId" })
  async createSession(
    @Input(() => CreateSessionInput) input: CreateSessionInput,
    @Ctx() ctx: RequestContext,
  ): Promise<QueuedTurn> {
    assertFits("message", input.message, MAX_MESSAGE_BYTES);
    if (!input.profileId && !input.agentReleaseId) {
      throw invalid({ path: "profileId", message: "is required when no release is given" });
    }
    const [masked, title] = await maskForCaller(ctx, [input.message, input.title] as const);
    const written = await write(
      ctx,
      { operation: "create_session", input, detail: {}, concurrent: true },
      async (tx, receipt) => {
        const config = await sessionConfigFor(tx, ctx, { ...input, hosted: true });
        const sessionId = await insertSession(tx, ctx, config, {
          kind: "hosted",
          title: title ?? titleFrom(masked),
          requestTtlSeconds: input.permissionWait?.expireAfterSeconds ?? null,
        });
        const key = { workspaceId: ctx.caller.workspaceId, sessionId };
        const turnId = await changeSession(tx, key, (session) =>
          queueTurn(session, ctx.caller, { exact: input.message, masked }, receipt),
        );
        receipt.detail = { profileId: config.profileId, releaseId: config.releaseId };
        return { sessionId, turnId: String(turnId) };
      },
    );
    return { ...written, receiptStatus: "accepted" };
  }

  @Mutation(() => QueuedTurn, "Queues a turn in a hosted session.")
  @Scoped("sessions:write")
  @SessionAccess("message", { id: "input.sessionId" })
  async sendMessage(
    @Input(() => SendMessageInput) input: SendMessageInput,
    @Ctx() ctx: RequestContext,
  ): Promise<QueuedTurn> {
    assertFits("message", input.message, MAX_MESSAGE_BYTES);
    const { sessionId } = input;
    const masked = await maskForCaller(ctx, input.message);
    const written = await write(
      ctx,
      { operation: "append_message", target: { sessionId }, input, detail: {}, concurrent: true },
      (tx, receipt) =>
        changeSession(tx, { workspaceId: ctx.caller.workspaceId, sessionId }, async (session) => {
          const { row } = session;
          if (row.kind === "attached") {
            throw new ApiError(
              "UNSUPPORTED_CAPABILITY",
              "An attached session takes no messages. Talk to its agent where it runs.",
            );
          }
          assertOpen(row);
          if (row.admissionState === "paused")
            throw new ApiError("SESSION_PAUSED", "The session is paused. Resume it first.");
          await assertRunnable(tx, row);
          return {
            sessionId: row.id,
            turnId: String(await queueTurn(session, ctx.caller, { exact: input.message, masked }, receipt)),
          };
        }),
    );
    return { ...written, receiptStatus: "accepted" };
  }
}
