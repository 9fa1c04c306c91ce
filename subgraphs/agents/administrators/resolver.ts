import {
  checkRole,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  invalid,
  Mutation,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import {
  addAdministrator,
  Administrators,
  type Assignee,
  loadAdministrators,
  removeAdministrator,
  Written,
} from "../../access-control";
import { Agent, AgentSettings } from "../agents/agent";
import { AgentInput, changeAgent, ChangesAgent } from "../agents/change";

@InputType("An administrator of an agent: a person or a team.")
class AdministratorInput extends AgentInput {
  @Field(() => ID, "The person. Give this or `teamId`.", OPTIONAL)
  userId?: string | null;

  @Field(() => ID, "The team. Give this or `userId`.", OPTIONAL)
  teamId?: string | null;
}

@ObjectType("An agent's administrators after a change.")
class AdministratorsPayload extends Written {
  @Field(() => Administrators, "Those who are assigned now.")
  administrators!: Administrators;
}

function assigneeOf({ userId, teamId }: AdministratorInput): Assignee {
  if (userId && !teamId) return { userId };
  if (teamId && !userId) return { teamId };
  throw invalid({ path: "", message: "Give either a person or a team." });
}

@Resolver(() => AgentSettings)
export class AdministratorResolver {
  @FieldResolver(() => Administrators, "Those who are assigned to administer it.")
  administrators(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<Administrators> {
    return loadAdministrators(ctx, id);
  }

  @Mutation(
    () => AdministratorsPayload,
    "Assigns an administrator. Only a workspace owner or admin can assign a team.",
  )
  @ChangesAgent()
  async addAgentAdministrator(
    @Input(() => AdministratorInput) input: AdministratorInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AdministratorsPayload> {
    const detail = assigneeOf(input);
    if (detail.teamId) await checkRole(ctx, "admin");
    const { receiptId } = await changeAgent(
      ctx,
      { operation: "add_agent_admin", input, detail },
      async (tx, { id }, receipt) => {
        receipt.unchanged = !(await addAdministrator(tx, ctx.caller, id, detail));
        return detail;
      },
    );
    return { receiptId, administrators: await loadAdministrators(ctx, input.agentId) };
  }

  @Mutation(() => AdministratorsPayload, "Ends the assignment of a person or a team.")
  @ChangesAgent()
  async removeAgentAdministrator(
    @Input(() => AdministratorInput) input: AdministratorInput,
    @Ctx() ctx: RequestContext,
  ): Promise<AdministratorsPayload> {
    const detail = assigneeOf(input);
    const { receiptId } = await changeAgent(
      ctx,
      { operation: "remove_agent_admin", input, detail },
      async (tx, { id }, receipt) => {
        receipt.unchanged = !(await removeAdministrator(tx, ctx.caller, id, detail));
        return detail;
      },
    );
    return { receiptId, administrators: await loadAdministrators(ctx, input.agentId) };
  }
}
