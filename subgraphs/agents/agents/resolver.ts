import {
  AgentAccess,
  Arg,
  Ctx,
  enumType,
  Field,
  FieldResolver,
  hasAgentAccess,
  ID,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  type ValueOf,
} from "../../../schema";
import { AgentVersion, loadVersions } from "../cards/version";
import { Agent, AgentSettings, getAgent } from "./agent";

const AgentStatus = enumType("AgentStatus", "Whether an agent can work.", {
  active: "It can, once it has an active release.",
  paused: "It is halted: none of its calls starts until it is resumed.",
  archived: "It is gone for good, and only its old sessions remain.",
});

@ObjectType("What the visibility matrix and their scopes let the caller do with an agent.")
class AgentAbilities {
  @Field(() => Boolean, "Read its `settings`.")
  readSettings!: boolean;

  @Field(() => Boolean, "Change them, issue its keys, halt it and archive it.")
  changeSettings!: boolean;

  @Field(() => Boolean, "Start a session of it, once it has an active release.")
  startSession!: boolean;
}

@Resolver(() => Agent)
export class AgentResolver {
  @Query(() => Agent, "An agent.", OPTIONAL)
  @Scoped("workspace:manage", "sessions:read", "sessions:write")
  @AgentAccess("information", { id: "id" })
  agent(@Arg("id", () => ID, "Its id.") id: string, @Ctx() ctx: RequestContext): Promise<Agent> {
    return getAgent(ctx, id);
  }

  @FieldResolver(() => AgentStatus, "Whether it can work.")
  status(@Root() agent: Agent): ValueOf<typeof AgentStatus> {
    return agent.status === "active" && agent.haltedAt ? "paused" : agent.status;
  }

  @FieldResolver(() => AgentAbilities, "What the caller may do with it.")
  async viewerCan(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<AgentAbilities> {
    const { scopes } = ctx.caller;
    const manages = scopes.includes("workspace:manage");
    return {
      readSettings: manages && (await hasAgentAccess(ctx, "read_settings", id)),
      changeSettings: manages && (await hasAgentAccess(ctx, "change_settings", id)),
      startSession: scopes.includes("sessions:write") && (await hasAgentAccess(ctx, "start_session", id)),
    };
  }

  @FieldResolver(() => AgentSettings, "Its settings. A refusal here leaves the rest of the answer.", OPTIONAL)
  @Scoped("workspace:manage")
  @AgentAccess("read_settings")
  settings(@Root() agent: Agent): Agent {
    return agent;
  }
}

@Resolver(() => AgentSettings)
export class AgentSettingsResolver {
  @Query(() => AgentSettings, "An agent's settings.", OPTIONAL)
  @Scoped("workspace:manage")
  @AgentAccess("read_settings", { id: "agentId" })
  agentSettings(
    @Arg("agentId", () => ID, "The agent.") id: string,
    @Ctx() ctx: RequestContext,
  ): Promise<Agent> {
    return getAgent(ctx, id);
  }

  @FieldResolver(() => Agent, "The agent.")
  agent(@Root() agent: Agent): Agent {
    return agent;
  }

  @FieldResolver(() => [AgentVersion], "Every version of its card, oldest first.")
  versions(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<AgentVersion[]> {
    return loadVersions(ctx, id);
  }

  @FieldResolver(() => AgentVersion, "The newest version of its card, released or not.")
  async latestVersion(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<AgentVersion | undefined> {
    return (await loadVersions(ctx, id)).at(-1);
  }
}
