import {
  AgentAccess,
  Field,
  ID,
  InputType,
  notFound,
  ObjectType,
  type RequestContext,
  Scoped,
} from "../../../schema";
import { sql, type Transaction } from "../../../store";
import { type Change, MutationInput, type ReceiptDraft, write, Written } from "../../access-control";
import { Agent } from "./agent";

@InputType("A change to an agent.")
export class AgentInput extends MutationInput {
  @Field(() => ID, "The agent.")
  agentId!: string;
}

@ObjectType("An agent after a change.")
export class AgentPayload extends Written {
  @Field(() => Agent, "The agent as it is now.")
  agent!: Agent;
}

/** The rule of a mutation whose input is an `AgentInput`. */
export function ChangesAgent(): MethodDecorator {
  return (...member) => {
    Scoped("workspace:manage")(...member);
    AgentAccess("change_settings", { id: "input.agentId" })(...member);
  };
}

/** Writes with the agent's row locked, so that changes to one agent happen one after another. */
export function changeAgent<Result extends object>(
  ctx: RequestContext,
  change: Omit<Change, "target"> & { input: AgentInput },
  work: (tx: Transaction, agent: Agent, receipt: ReceiptDraft) => Promise<Result>,
): Promise<Result & Written> {
  const id = change.input.agentId.toLowerCase();
  return write(ctx, { ...change, target: { kind: "agent", id } }, async (tx, receipt) => {
    const agent = await tx.first<Agent>(
      sql`SELECT * FROM agents WHERE id = ${id} AND status <> 'archived' FOR NO KEY UPDATE`,
    );
    if (!agent) throw notFound("agent");
    const result = await work(tx, agent, receipt);
    if (!receipt.unchanged) tx.enqueue(sql`UPDATE agents SET updated_at = now() WHERE id = ${id}`);
    return result;
  });
}
