import {
  Arg,
  Ctx,
  enumType,
  Field,
  FieldResolver,
  ID,
  Int,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  rowLoader,
  Scoped,
  SessionAccess,
  sessionRefusal,
  type ValueOf,
} from "../../../schema";
import { sql } from "../../../store";
import { loadAgent, loadRepository, PermissionMode, RuntimeKind } from "../../agents";
import { eventCursor } from "../events/event";
import { AgentReference, Author, loadAuthor } from "./references";
import { loadSession, Session, type SessionOutline } from "./session";

@ObjectType("The agent and release that a session runs, as anyone who sees the session may know them.")
class SessionAgent {
  @Field(() => ID, "The agent's id.")
  id!: string;

  @Field(() => String, "The agent's name.")
  name!: string;

  @Field(() => Int, "The version of the card that the release froze.", OPTIONAL)
  releaseVersionNo!: number | null;

  @Field(() => String, "The release's label.", OPTIONAL)
  releaseLabel!: string | null;
}

@ObjectType("What a session runs on. It never changes.")
class SessionRuntime {
  @Field(() => RuntimeKind, "What plays the agent.")
  kind!: RuntimeKind;

  @Field(() => String, "The version of that runtime.")
  version!: string;

  @Field(() => ID, "The profile.")
  profileId!: string;

  @Field(() => String, "The model.")
  model!: string;

  @Field(() => PermissionMode, "The mode.")
  permissionMode!: PermissionMode;

  @Field(() => [String], "The built-in tools that it has.")
  tools!: string[];
}

@ObjectType("The repository that a session works in.")
class SessionRepository {
  @Field(() => ID, "Its id.")
  id!: string;

  @Field(() => String, "Its owner and name.")
  fullName!: string;

  @Field(() => String, "The branch that the session started from.")
  branch!: string;
}

const Attention = enumType("SessionAttention", "Why a session needs a person.", {
  needs_input: "A request is open.",
  failed: "Its last turn failed.",
});

const loadQueued = rowLoader<{ sessionId: string; count: number }>(
  "sessionId",
  (ids) =>
    sql`SELECT session_id, count(*)::int FROM turns WHERE session_id = ANY(${ids}) AND state = 'queued' GROUP BY session_id`,
);

@Resolver(() => Session)
export class SessionResolver {
  @Query(() => Session, "One session.", OPTIONAL)
  @Scoped("sessions:read")
  @SessionAccess("see", { id: "id" })
  session(
    @Arg("id", () => ID, "Its id.") id: string,
    @Ctx() ctx: RequestContext,
  ): Promise<SessionOutline | null> {
    return loadSession(ctx, id);
  }

  @FieldResolver(
    () => AgentReference,
    "Its agent. Null when it has none, or the caller may not see that agent.",
    OPTIONAL,
  )
  agent(@Root() { agentId }: SessionOutline): AgentReference | null {
    return agentId ? { id: agentId } : null;
  }

  @FieldResolver(
    () => SessionAgent,
    "Its agent's name and release, even if that agent is hidden or archived.",
    OPTIONAL,
  )
  async agentSummary(
    @Root() session: SessionOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<SessionAgent | null> {
    const { agentId, releaseVersionNo, releaseLabel } = session;
    const agent = agentId === null ? null : await loadAgent(ctx, agentId);
    return agent && { id: agent.id, name: agent.name, releaseVersionNo, releaseLabel };
  }

  @FieldResolver(() => Author, "Who started it. Null for an agent key.", OPTIONAL)
  createdBy(@Root() session: SessionOutline, @Ctx() ctx: RequestContext): Promise<Author | null> {
    return loadAuthor(ctx, session.createdByUserId);
  }

  @FieldResolver(() => SessionRuntime, "What it runs on.")
  runtime(
    @Root() { runtimeKind, runtimeVersion, profileId, model, permissionMode, builtinTools }: SessionOutline,
  ): SessionRuntime {
    return {
      kind: runtimeKind,
      version: runtimeVersion,
      profileId,
      model,
      permissionMode,
      tools: builtinTools,
    };
  }

  @FieldResolver(
    () => SessionRepository,
    "The repository that it works in, while that is registered.",
    OPTIONAL,
  )
  async repository(
    @Root() { repositoryId }: SessionOutline,
    @Ctx() ctx: RequestContext,
  ): Promise<SessionRepository | null> {
    return repositoryId === null ? null : loadRepository(ctx, repositoryId);
  }

  @FieldResolver(() => Int, "How many of its turns wait to start.")
  async queuedTurnCount(@Root() { id }: SessionOutline, @Ctx() ctx: RequestContext): Promise<number> {
    return (await loadQueued(ctx, id))?.count ?? 0;
  }

  @FieldResolver(() => Attention, "Why it needs a person, if it does.", OPTIONAL)
  attention(@Root() { status }: SessionOutline): ValueOf<typeof Attention> | null {
    return status === "needs_input" || status === "failed" ? status : null;
  }

  @FieldResolver(() => Boolean, "Whether the caller may erase it, once it has ended.")
  async viewerCanErase(@Root() { id }: SessionOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    return ctx.caller.scopes.includes("sessions:control") && !(await sessionRefusal(ctx, "erase", id));
  }

  @FieldResolver(() => Boolean, "Whether the caller is among those who may send it messages.")
  async viewerCanMessage(@Root() session: SessionOutline, @Ctx() ctx: RequestContext): Promise<boolean> {
    const mayWrite = session.kind === "hosted" && ctx.caller.scopes.includes("sessions:write");
    return mayWrite && !(await sessionRefusal(ctx, "message", session.id));
  }

  @FieldResolver(() => String, "Its latest event's cursor: a stream that reaches it has caught up.", OPTIONAL)
  lastEventCursor(@Root() { lastEventNumber }: SessionOutline): string | null {
    return lastEventNumber > 0 ? eventCursor(lastEventNumber) : null;
  }
}
