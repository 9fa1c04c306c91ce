import {
  Check,
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  invalid,
  line,
  Mutation,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Scoped,
  slug,
} from "../../../schema";
import { sql } from "../../../store";
import { addAdministrator, MutationInput, revokeAgentKeys, write, Written } from "../../access-control";
import { CardInput, cardOf } from "../cards/input";
import { addVersion, assertLatestVersion } from "../cards/version";
import { optionalText } from "../checks";
import { chooseTeam } from "../teams/choose";
import { Agent, getAgent } from "./agent";
import { AgentInput, AgentPayload, changeAgent, ChangesAgent } from "./change";

const agentName = line(100);
const agentDescription = optionalText(2000);

@InputType("A new agent.")
class CreateAgentInput extends MutationInput {
  @Field(() => String, "Its short name, for good: lower-case letters, digits and hyphens.")
  @Check(slug)
  slug!: string;

  @Field(() => String, "Its name.")
  @Check(agentName)
  name!: string;

  @Field(() => String, "What it is for.", OPTIONAL)
  @Check(agentDescription)
  description?: string | null;

  @Field(() => ID, "Its responsible team. Anyone below admin can choose only a team of their own.")
  responsibleTeamId!: string;

  @Field(() => CardInput, "Its first card.")
  card!: CardInput;
}

@InputType("The parts of an agent to change. Give at least one.")
class UpdateAgentInput extends AgentInput {
  @Field(() => String, "Its name.", OPTIONAL)
  @Check(agentName)
  name?: string | null;

  @Field(() => String, "What it is for. Null clears it.", OPTIONAL)
  @Check(agentDescription)
  description?: string | null;

  @Field(
    () => CardInput,
    "A whole card. If it differs from the latest, it becomes a version, which is not released.",
    OPTIONAL,
  )
  card?: CardInput | null;

  @Field(() => ID, "Refuses the change unless this is still the latest version of the card.", OPTIONAL)
  expectedVersionId?: string | null;
}

@Resolver()
export class AgentMutations {
  @Mutation(() => AgentPayload, "Makes an agent with no release, which the caller administers.")
  @Scoped("workspace:manage")
  async createAgent(
    @Input(() => CreateAgentInput) input: CreateAgentInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AgentPayload> {
    const { caller } = ctx;
    const { slug, name, description = null, responsibleTeamId } = input;
    const card = cardOf(input.card);
    const change = {
      operation: "create_agent",
      input,
      detail: { slug, name, responsibleTeamId, card },
    } as const;
    const { agentId, receiptId } = await write(ctx, change, async (tx, receipt) => {
      const teamId = await chooseTeam(tx, caller, responsibleTeamId);
      const agent = await tx.first<Agent>(sql`
        INSERT INTO agents (workspace_id, slug, name, description, managing_team_id, created_by)
        VALUES (${caller.workspaceId}, ${slug}, ${name}, ${description}, ${teamId}, ${caller.userId})
        ON CONFLICT DO NOTHING RETURNING *`);
      if (!agent) throw new ApiError("ALREADY_EXISTS", `Another agent has the slug ${slug}.`);
      await addVersion(tx, caller, agent.id, card);
      await addAdministrator(tx, caller, agent.id, { userId: agent.createdBy });
      receipt.target = { kind: "agent", id: agent.id };
      return { agentId: agent.id };
    });
    return { receiptId, agent: await getAgent(ctx, agentId) };
  }

  @Mutation(() => AgentPayload, "Changes an agent's name, description or card.")
  @ChangesAgent()
  async updateAgent(
    @Input(() => UpdateAgentInput) input: UpdateAgentInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AgentPayload> {
    if (!input.name && !input.card && input.description === undefined) {
      throw invalid({ path: "", message: "Give a name, a description or a card." });
    }
    const { receiptId } = await changeAgent(
      ctx,
      { operation: "update_agent", input, detail: {} },
      async (tx, agent, receipt) => {
        if (input.expectedVersionId) await assertLatestVersion(tx, agent.id, input.expectedVersionId);
        const name = input.name ?? agent.name;
        const { description = agent.description } = input;
        const version = input.card && (await addVersion(tx, ctx.caller, agent.id, cardOf(input.card)));
        await tx.repository(Agent).update(agent.id, { name, description });
        receipt.unchanged = !version && name === agent.name && description === agent.description;
        receipt.detail = { name, description, versionNo: version?.versionNo, card: version?.card };
        return { agentId: agent.id, versionId: version?.id ?? null };
      },
    );
    return { receiptId, agent: await getAgent(ctx, input.agentId) };
  }

  @Mutation(
    () => Written,
    "Archives an agent for good, and revokes its keys. Its sessions can be read, and run nothing more.",
  )
  @ChangesAgent()
  archiveAgent(@Input(() => AgentInput) input: AgentInput, @Ctx() ctx: RequestContext): Promise<Written> {
    // Exclusive, so that none of its calls starts once this has returned.
    const change = { operation: "archive_agent", input, detail: {} } as const;
    return changeAgent(ctx, change, async (tx, { id, slug }, receipt) => {
      await tx.repository(Agent).update(id, { status: "archived" });
      await revokeAgentKeys(tx, id);
      receipt.detail = { slug };
      return { agentId: id };
    });
  }
}
