import {
  Arg,
  Ctx,
  Field,
  FieldResolver,
  ID,
  Input,
  Mutation,
  ObjectType,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  WorkspaceRole,
} from "../../../../schema";
import { loadTeam, SettingsInput, Written } from "../../../access-control";
import { findApp, SlackApp, SlackChannel } from "./app";
import { MANIFEST, removeApp, setApp, SetSlackAppInput } from "./change-app";

@ObjectType("How a workspace's people answer in Slack.")
class SlackAppSettings {
  @Field(() => String, "The manifest from which to make the app, as JSON.")
  manifest!: string;

  @Field(() => SlackApp, "Null until it is set up.", OPTIONAL)
  app!: SlackApp | null;
}

@ObjectType("The Slack app after a change.")
class SlackAppPayload extends Written {
  @Field(() => SlackAppSettings, "The settings as they are now.")
  slack!: SlackAppSettings;
}

async function readSettings({ store, caller }: RequestContext): Promise<SlackAppSettings> {
  return { manifest: MANIFEST, app: await findApp(store, caller.workspaceId) };
}

@Resolver(() => SlackApp)
export class SlackAppResolver {
  @Query(() => SlackAppSettings, "The workspace's Slack app, without its tokens.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin", { id: "workspaceId" })
  slack(
    @Arg("workspaceId", () => ID, "If given, it must be the caller's own.", OPTIONAL) _id: string | undefined,
    @Ctx() ctx: RequestContext,
  ): Promise<SlackAppSettings> {
    return readSettings(ctx);
  }

  @FieldResolver(() => Boolean, "Whether a server had a socket to Slack in the last 15 seconds.")
  connected(@Root() { connectedUntil }: SlackApp): boolean {
    return Number(connectedUntil) > Date.now();
  }

  @FieldResolver(() => [SlackChannel], "The teams that are asked in a channel. A deleted team drops out.")
  async channels(@Root() { channels }: SlackApp, @Ctx() ctx: RequestContext): Promise<SlackChannel[]> {
    const teams = await Promise.all(channels.map(({ teamId }) => loadTeam(ctx, teamId)));
    return channels.filter((_, place) => teams[place]);
  }

  // Whoever runs the Slack workspace can answer as any member, so an admin may not choose it.
  @Mutation(
    () => SlackAppPayload,
    "Sets up or changes the Slack app. New tokens and channels are checked with Slack.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("owner", { id: "input.workspaceId" })
  async setSlackApp(
    @Input(() => SetSlackAppInput) input: SetSlackAppInput,
    @Ctx() ctx: RequestContext,
  ): Promise<SlackAppPayload> {
    return { ...(await setApp(ctx, input)), slack: await readSettings(ctx) };
  }

  @Mutation(
    () => Written,
    "Forgets the Slack app. Its messages stay as they are, and their buttons do nothing.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("owner", { id: "input.workspaceId" })
  removeSlackApp(
    @Input(() => SettingsInput) input: SettingsInput,
    @Ctx() ctx: RequestContext,
  ): Promise<Written> {
    return removeApp(ctx, input);
  }
}
