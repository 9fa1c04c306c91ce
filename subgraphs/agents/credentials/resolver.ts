import { IsNull } from "typeorm";
import {
  Check,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  InputType,
  Mutation,
  notFound,
  ObjectType,
  personId,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { idIs } from "../../../store";
import { Written } from "../../access-control";
import { Agent, AgentSettings } from "../agents/agent";
import { AgentInput, changeAgent, ChangesAgent } from "../agents/change";
import { credentialRef } from "../checks";
import { CredentialBinding, loadBinding, loadBindings } from "./binding";
import { assertMayUseCredentials } from "./limit";

const REVOKE_NOTICE =
  "Removing a binding blocks new sessions that need it. Sessions that have begun keep the credential: " +
  "to cut them off, end them or replace the credential where it was issued.";

@InputType("A credential to bind to an agent.")
class BindCredentialInput extends AgentInput {
  @Field(() => String, "The credential's name, as an agent card gives it. Never its value.")
  @Check(credentialRef)
  credentialRef!: string;
}

@InputType("A binding to remove.")
class UnbindCredentialInput extends AgentInput {
  @Field(() => ID, "The binding.")
  bindingId!: string;
}

@ObjectType("A binding that is in force.")
class BindCredentialPayload extends Written {
  @Field(() => CredentialBinding, "The binding.")
  binding!: CredentialBinding | null;

  @Field(() => Boolean, "False if the credential was bound already.")
  created!: boolean;
}

@ObjectType("A binding that has been removed.")
class UnbindCredentialPayload extends Written {
  @Field(() => CredentialBinding, "The binding.")
  binding!: CredentialBinding | null;

  @Field(() => String, "What removing it does, and what it does not.")
  revokeNotice!: string;
}

@Resolver(() => AgentSettings)
export class CredentialResolver {
  @FieldResolver(() => [CredentialBinding], "Its bindings that are in force, oldest first.")
  credentialBindings(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<CredentialBinding[]> {
    return loadBindings(ctx, id);
  }

  @FieldResolver(() => String, "What removing a binding does, and what it does not, to show beforehand.")
  revokeNotice(): string {
    return REVOKE_NOTICE;
  }

  @Mutation(
    () => BindCredentialPayload,
    "Binds a credential to an agent. Binding it twice gives the same binding.",
  )
  @ChangesAgent()
  async bindCredential(
    @Input(() => BindCredentialInput) input: BindCredentialInput,
    @Ctx() ctx: RequestContext,
  ): Promise<BindCredentialPayload> {
    const { credentialRef } = input;
    const change = { operation: "bind_credential", input, detail: { credentialRef } } as const;
    const { bindingId, ...written } = await changeAgent(ctx, change, async (tx, agent, receipt) => {
      await assertMayUseCredentials(tx, agent, [credentialRef]);
      const bindings = tx.repository(CredentialBinding);
      const binding = { workspaceId: agent.workspaceId, agentId: agent.id, credentialRef };
      const existing = await bindings.findOneBy({ ...binding, revokedAt: IsNull() });
      receipt.unchanged = existing !== null;
      const { id } = existing ?? (await bindings.save({ ...binding, boundBy: personId(ctx.caller) }));
      return { bindingId: id, created: !existing };
    });
    return { ...written, binding: await loadBinding(ctx, bindingId) };
  }

  @Mutation(
    () => UnbindCredentialPayload,
    "Removes a binding. New sessions that need it are refused, and running ones go on.",
  )
  @ChangesAgent()
  async unbindCredential(
    @Input(() => UnbindCredentialInput) input: UnbindCredentialInput,
    @Ctx() ctx: RequestContext,
  ): Promise<UnbindCredentialPayload> {
    const change = { operation: "unbind_credential", input, detail: {} } as const;
    const { bindingId, receiptId } = await changeAgent(ctx, change, async (tx, agent, receipt) => {
      const binding = await tx
        .repository(CredentialBinding)
        .findOneBy({ id: idIs(input.bindingId), agentId: agent.id, revokedAt: IsNull() });
      if (!binding) throw notFound("binding");
      await tx.repository(CredentialBinding).update(binding.id, { revokedAt: () => "now()" });
      receipt.detail = { credentialRef: binding.credentialRef };
      return { bindingId: binding.id };
    });
    return { receiptId, binding: await loadBinding(ctx, bindingId), revokeNotice: REVOKE_NOTICE };
  }
}
