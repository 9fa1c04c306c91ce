import {
  Ctx,
  Field,
  FieldResolver,
  Input,
  InputType,
  Mutation,
  ObjectType,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { Written } from "../../access-control";
import { Agent, AgentSettings } from "../agents/agent";
import { AgentInput, changeAgent, ChangesAgent } from "../agents/change";

const MENTION_ONLY = "Whether a Slack app would answer only when mentioned. It is stored, and has no effect.";

@ObjectType("An agent's Slack settings.")
class SlackSettings {
  @Field(() => Boolean, MENTION_ONLY)
  mentionOnly!: boolean;
}

@InputType("An agent's Slack settings.")
class SetSlackSettingsInput extends AgentInput {
  @Field(() => Boolean, MENTION_ONLY)
  mentionOnly!: boolean;
}

@ObjectType("Slack settings after a change.")
class SlackSettingsPayload extends Written {
  @Field(() => SlackSettings, "The settings as they are now.")
  slack!: SlackSettings;
}

@Resolver(() => AgentSettings)
export class SlackResolver {
  @FieldResolver(() => SlackSettings, "Its Slack settings.")
  slack(@Root() agent: Agent): SlackSettings {
    return { mentionOnly: agent.slackMentionOnly };
  }

  @Mutation(() => SlackSettingsPayload, "Saves an agent's Slack settings.")
  @ChangesAgent()
  setSlackSettings(
    @Input(() => SetSlackSettingsInput) input: SetSlackSettingsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SlackSettingsPayload> {
    const slack = { mentionOnly: input.mentionOnly };
    return changeAgent(
      ctx,
      { operation: "set_agent_slack", input, detail: slack },
      async (tx, agent, receipt) => {
        receipt.unchanged = slack.mentionOnly === agent.slackMentionOnly;
        await tx.repository(Agent).update(agent.id, { slackMentionOnly: slack.mentionOnly });
        return { slack };
      },
    );
  }
}
