import {
  Field,
  ID,
  InputType,
  Int,
  notFound,
  ObjectType,
  OPTIONAL,
  ApiError,
  type RequestContext,
} from "../../../schema";
import { Written } from "../../access-control";
import { Agent } from "../agents/agent";
import { AgentInput, changeAgent } from "../agents/change";
import { unboundCredentials } from "../credentials/binding";
import { assertMayUseCredentials } from "../credentials/limit";
import { runnableProfile } from "../profiles/catalog";
import { changedMeanwhile } from "../refusals";
import { findRelease, Release } from "./release";

@InputType("A release to activate.")
export class ActivateReleaseInput extends AgentInput {
  @Field(() => ID, "One of the agent's releases. An earlier one rolls back.")
  releaseId!: string;

  @Field(() => Int, "The agent's `activationRevision`, as it was read.")
  expectedRevision!: number;
}

@ObjectType("An agent's active release after an activation.")
export class ActivationPayload extends Written {
  @Field(() => ID, "The release that is active now.")
  activeReleaseId!: string;

  @Field(() => ID, "The one that was active before.", OPTIONAL)
  previousReleaseId!: string | null;

  @Field(() => Int, "What the next activation sends as `expectedRevision`.")
  activationRevision!: number;
}

export function activateRelease(
  ctx: RequestContext,
  input: ActivateReleaseInput,
): Promise<ActivationPayload> {
  return changeAgent(ctx, { operation: "activate_agent", input, detail: {} }, async (tx, agent, receipt) => {
    const release = await findRelease(tx, agent.workspaceId, input.releaseId);
    if (release?.agentId !== agent.id) throw notFound("release");
    if (input.expectedRevision !== agent.activationRevision) {
      throw changedMeanwhile("The agent's active release", { activation_revision: agent.activationRevision });
    }
    await runnableProfile(tx, ctx, release.runtimeProfileId);
    await assertMayUseCredentials(tx, agent, release.card.capabilities.credentialRefs);
    const missing = await unboundCredentials(tx, agent.id, release.card);
    if (missing.length > 0) {
      const message = `Bind these credentials to the agent first: ${missing.join(", ")}.`;
      throw new ApiError("CREDENTIAL_UNBOUND", message, { reason_code: "credential_unbound", missing });
    }

    const move = { activeReleaseId: release.id, previousReleaseId: agent.activeReleaseId };
    receipt.unchanged = release.id === agent.activeReleaseId;
    if (receipt.unchanged) return { ...move, activationRevision: agent.activationRevision };

    const activationRevision = agent.activationRevision + 1;
    const releases = tx.repository(Release);
    const now = (): string => "now()";
    const firstApproval = release.approvedAt ? {} : { approvedBy: ctx.caller.userId, approvedAt: now };
    if (agent.activeReleaseId) await releases.update(agent.activeReleaseId, { deactivatedAt: now });
    await releases.update(release.id, { activatedAt: now, deactivatedAt: null, ...firstApproval });
    await tx.repository(Agent).update(agent.id, { activeReleaseId: release.id, activationRevision });
    return (receipt.detail = { ...move, activationRevision });
  });
}
