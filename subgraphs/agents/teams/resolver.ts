import {
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Key,
  Mutation,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  TeamAccess,
  WorkspaceRole,
} from "../../../schema";
import { deleteTeam, loadTeam, MutationInput, write, Written } from "../../access-control";
import { Agent, getAgent } from "../agents/agent";
import { AgentInput, AgentPayload, changeAgent, ChangesAgent } from "../agents/change";
import { chooseTeam } from "./choose";

@ObjectType("A group of people, which can be responsible for agents.", { name: "Team" })
@Key()
@TeamAccess()
class TeamReference {
  @Field(() => ID, "Its id.")
  id!: string;
}

@InputType("An agent's new responsible team.")
class SetResponsibleTeamInput extends AgentInput {
  @Field(() => ID, "The team. Anyone below admin can choose only a team of their own.")
  teamId!: string;
}

@InputType("A team to delete.")
class DeleteTeamInput extends MutationInput {
  @Field(() => ID, "The team.")
  teamId!: string;
}

function stillResponsible(agents: Pick<Agent, "id" | "name">[]): ApiError {
  const names = agents.map(({ name }) => name).join(", ");
  const message = `The team is responsible for ${names}. Give each another team, or archive it.`;
  return new ApiError("TEAM_MANAGES_AGENTS", message, { agent_ids: agents.map(({ id }) => id) });
}

@Resolver(() => Agent)
export class ResponsibleTeamResolver {
  @FieldResolver(() => TeamReference, "The team that is responsible for it.")
  responsibleTeam(@Root() agent: Agent): { id: string | null } {
    return { id: agent.managingTeamId };
  }

  @FieldResolver(() => ID, "That team's id.")
  responsibleTeamId(@Root() agent: Agent): string | null {
    return agent.managingTeamId;
  }

  @FieldResolver(
    () => String,
    "That team's name, which a mutation can select without asking another subgraph.",
    OPTIONAL,
  )
  async responsibleTeamName(@Root() agent: Agent, @Ctx() ctx: RequestContext): Promise<string | undefined> {
    return (await loadTeam(ctx, agent.managingTeamId ?? ""))?.name;
  }

  @Mutation(
    () => AgentPayload,
    "Makes another team responsible for an agent. It holds for existing sessions too.",
  )
  @ChangesAgent()
  async setResponsibleTeam(
    @Input(() => SetResponsibleTeamInput) input: SetResponsibleTeamInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AgentPayload> {
    const change = { operation: "set_agent_managing_team", input, detail: {} } as const;
    const { receiptId } = await changeAgent(ctx, change, async (tx, agent, receipt) => {
      const teamId = await chooseTeam(tx, ctx.caller, input.teamId);
      await tx.repository(Agent).update(agent.id, { managingTeamId: teamId });
      receipt.unchanged = teamId === agent.managingTeamId;
      return (receipt.detail = { teamId, previousTeamId: agent.managingTeamId });
    });
    return { receiptId, agent: await getAgent(ctx, input.agentId) };
  }

  @Mutation(() => Written, "Deletes a team, unless it is responsible for an agent that is not archived.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  @TeamAccess({ id: "input.teamId" })
  deleteTeam(
    @Input(() => DeleteTeamInput) input: DeleteTeamInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    const id = input.teamId.toLowerCase();
    // Exclusive, so that nobody gives the team an agent between the check and the deletion.
    const change = {
      operation: "delete_team",
      target: { kind: "team", id },
      input,
      detail: {},
    } as const;
    return write(ctx, change, async (tx, receipt) => {
      const agents = await tx
        .repository(Agent)
        .find({ where: { managingTeamId: id, status: "active" }, order: { createdAt: "ASC", id: "ASC" } });
      if (agents.length > 0) throw stillResponsible(agents);
      receipt.detail = { name: (await deleteTeam(tx, id)).name };
      return { teamId: id };
    });
  }
}
