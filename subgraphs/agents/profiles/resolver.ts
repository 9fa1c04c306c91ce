import { BUILTIN_TOOLS } from "../../../policy";
import {
  Ctx,
  enumType,
  FieldResolver,
  hasRole,
  OPTIONAL,
  Query,
  type RequestContext,
  Resolver,
  Root,
  Scoped,
  type ValueOf,
} from "../../../schema";
import { otherBuiltins } from "../tools/builtin";
import { findCatalog } from "./catalog";
import { isUnattended, modesWithin, PermissionMode, serverAllows } from "./modes";
import { Profile } from "./profile";

const Billing = enumType("Billing", "Whether a profile's hosted sessions cost money.", {
  metered: "They use a paid model.",
  none: "They do not.",
});

@Resolver(() => Profile)
export class ProfileResolver {
  @Query(() => [Profile], "Every version of the workspace's profiles. The shipped ones come first.")
  @Scoped("sessions:read", "workspace:manage")
  profiles(@Ctx() ctx: RequestContext): Promise<Profile[]> {
    return findCatalog(ctx.store, ctx);
  }

  @Query(() => [String], "The names of the built-in tools, in their order.")
  @Scoped()
  builtinTools(): readonly string[] {
    return BUILTIN_TOOLS;
  }

  @Query(() => [PermissionMode], "The modes that an operator profile may take on this server.")
  @Scoped()
  permissionModes(@Ctx() ctx: RequestContext): PermissionMode[] {
    return Object.values(PermissionMode).filter((mode) => serverAllows(ctx.settings, mode));
  }

  @FieldResolver(() => [String], "The built-in tools that it blocks.")
  deny(@Root() profile: Profile): string[] {
    return otherBuiltins(profile.tools);
  }

  @FieldResolver(() => Billing, "Whether its hosted sessions cost money.")
  billing(@Root() profile: Profile): ValueOf<typeof Billing> {
    return profile.runtimeKind === "scripted" ? "none" : "metered";
  }

  @FieldResolver(() => [PermissionMode], "The modes of a profile with this one as its base, narrowest first.")
  offeredModes(@Root() profile: Profile): PermissionMode[] {
    return modesWithin(profile.permissionMode);
  }

  @FieldResolver(
    () => PermissionMode,
    "The mode on which a new profile with this base starts: AUTO if it is offered.",
  )
  suggestedMode(@Root() { permissionMode }: Profile): PermissionMode {
    return modesWithin(permissionMode).includes("auto") ? "auto" : permissionMode;
  }

  @FieldResolver(() => Boolean, "Whether the caller may choose it for a release or a session.")
  async viewerCanChoose(@Root() profile: Profile, @Ctx() ctx: RequestContext): Promise<boolean> {
    return profile.state === "usable" && (!isUnattended(profile.permissionMode) || hasRole(ctx, "admin"));
  }

  @FieldResolver(() => Profile, "Itself, if it is an operator profile.", OPTIONAL)
  asOperatorProfile(@Root() profile: Profile): Profile | null {
    return profile.source === "operator" ? profile : null;
  }

  @FieldResolver(() => Profile, "Itself, if it is a workspace profile.", OPTIONAL)
  asWorkspaceProfile(@Root() profile: Profile): Profile | null {
    return profile.source === "workspace" ? profile : null;
  }
}
