import {
  Ctx,
  Field,
  FieldResolver,
  Input,
  Mutation,
  ObjectType,
  OPTIONAL,
  type RequestContext,
  Resolver,
  Root,
} from "../../../schema";
import { Written } from "../../access-control";
import { Agent, AgentSettings } from "../agents/agent";
import { ChangesAgent } from "../agents/change";
import { activateRelease, ActivateReleaseInput, ActivationPayload } from "./activate";
import { createRelease, CreateReleaseInput } from "./create";
import { findRelease, loadReleases, Release } from "./release";

@ObjectType("A release that has been made, or found.")
class ReleasePayload extends Written {
  @Field(() => Release, "The release.")
  release!: Release | undefined;

  @Field(() => Boolean, "False if the agent had a release with the same content already.")
  created!: boolean;
}

@Resolver(() => AgentSettings)
export class ReleaseResolver {
  @FieldResolver(() => [Release], "Its releases, oldest first.")
  releases(@Root() { id }: Agent, @Ctx() ctx: RequestContext): Promise<Release[]> {
    return loadReleases(ctx, id);
  }

  @FieldResolver(() => Release, "Its active release.", OPTIONAL)
  async activeRelease(@Root() agent: Agent, @Ctx() ctx: RequestContext): Promise<Release | undefined> {
    return (await loadReleases(ctx, agent.id)).find(({ id }) => id === agent.activeReleaseId);
  }

  @Mutation(
    () => ReleasePayload,
    "Makes a release, which is not yet active. Only an owner or admin may choose a BYPASS_PERMISSIONS profile.",
  )
  @ChangesAgent()
  async createRelease(
    @Input(() => CreateReleaseInput) input: CreateReleaseInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ReleasePayload> {
    const { releaseId, ...written } = await createRelease(ctx, input);
    return { ...written, release: await findRelease(ctx.store, ctx.caller.workspaceId, releaseId) };
  }

  @Mutation(
    () => ActivationPayload,
    "Makes a release the agent's active one. Sessions that have begun keep their own.",
  )
  @ChangesAgent()
  activateRelease(
    @Input(() => ActivateReleaseInput) input: ActivateReleaseInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ActivationPayload> {
    return activateRelease(ctx, input);
  }
}
