import {
  Ctx,
  Field,
  ID,
  Input,
  InputType,
  Mutation,
  notFound,
  ObjectType,
  type RequestContext,
  Resolver,
  Scoped,
  WorkspaceRole,
} from "../../../schema";
import { type Queryable, raw, sql } from "../../../store";
import { MutationInput, write, Written } from "../../access-control";
import { findAllProfiles } from "./catalog";
import { draftOperatorProfile, draftWorkspaceProfile } from "./draft";
import { CreateOperatorProfileInput, CreateWorkspaceProfileInput } from "./inputs";
import { Profile, type ProfileSource, type ProfileVersion } from "./profile";

@ObjectType("A profile after a change.")
class ProfilePayload extends Written {
  @Field(() => Profile, "The profile.")
  profile!: Profile;
}

@InputType("A profile version whose state is to change.")
class ProfileStateInput extends MutationInput {
  @Field(() => ID, "The version.")
  profileId!: string;
}

async function getProfile(ctx: RequestContext, id: string): Promise<Profile> {
  const profile = (await findAllProfiles(ctx.store, ctx.caller.workspaceId)).find((each) => each.id === id);
  if (!profile) throw notFound("profile");
  return profile;
}

async function create(
  ctx: RequestContext,
  input: MutationInput,
  draft: (db: Queryable) => Promise<ProfileVersion>,
): Promise<ProfilePayload> {
  // Exclusive, so that of two versions made at once the second finds that it is stale.
  const change = { operation: "create_profile", input, detail: {} } as const;
  const { profileId, receiptId } = await write(ctx, change, async (tx, receipt) => {
    const version = await draft(tx);
    await tx.repository(Profile).insert({ ...version, workspaceId: ctx.caller.workspaceId });
    receipt.target = { kind: "profile", id: version.id };
    receipt.detail = version;
    return { profileId: version.id };
  });
  return { receiptId, profile: await getProfile(ctx, profileId) };
}

const MARKS = {
  retire_profile: { column: raw("retired"), value: true },
  block_profile: { column: raw("blocked"), value: true },
  unblock_profile: { column: raw("blocked"), value: false },
};

async function mark(
  ctx: RequestContext,
  input: ProfileStateInput,
  source: ProfileSource,
  operation: keyof typeof MARKS,
): Promise<ProfilePayload> {
  const { workspaceId } = ctx.caller;
  const id = input.profileId;
  if ((await getProfile(ctx, id)).source !== source) throw notFound(`${source} profile`);
  const { column, value } = MARKS[operation];
  // Exclusive, so that nothing starts on the profile once this has returned.
  const change = { operation, target: { kind: "profile", id }, input, detail: {} };
  const { receiptId } = await write(ctx, change, async (tx, receipt) => {
    tx.enqueue(
      sql`INSERT INTO profile_states (workspace_id, profile_id) VALUES (${workspaceId}, ${id}) ON CONFLICT DO NOTHING`,
    );
    receipt.unchanged = !(await tx.first(sql`UPDATE profile_states SET ${column} = ${value}
      WHERE workspace_id = ${workspaceId} AND profile_id = ${id} AND ${column} <> ${value} RETURNING profile_id`));
    return { profileId: id };
  });
  return { receiptId, profile: await getProfile(ctx, id) };
}

@Resolver()
export class ProfileMutations {
  @Mutation(
    () => ProfilePayload,
    "Makes a workspace profile, or its next version. Earlier versions stay as they are.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  createWorkspaceProfile(
    @Input(() => CreateWorkspaceProfileInput) input: CreateWorkspaceProfileInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return create(ctx, input, (db) => draftWorkspaceProfile(db, ctx, input));
  }

  @Mutation(
    () => ProfilePayload,
    "Makes an operator profile, or its next version. Earlier versions stay as they are.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("owner")
  createOperatorProfile(
    @Input(() => CreateOperatorProfileInput) input: CreateOperatorProfileInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return create(ctx, input, (db) => draftOperatorProfile(db, ctx, input));
  }

  @Mutation(() => ProfilePayload, "Retires a version of a workspace profile, for good.")
  @Scoped("workspace:manage")
  @WorkspaceRole("admin")
  retireWorkspaceProfile(
    @Input(() => ProfileStateInput) input: ProfileStateInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return mark(ctx, input, "workspace", "retire_profile");
  }

  @Mutation(() => ProfilePayload, "Retires a version of an operator profile and those based on it, for good.")
  @Scoped("workspace:manage")
  @WorkspaceRole("owner")
  retireOperatorProfile(
    @Input(() => ProfileStateInput) input: ProfileStateInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return mark(ctx, input, "operator", "retire_profile");
  }

  @Mutation(
    () => ProfilePayload,
    "Stops all that runs on a version of an operator profile, or on one based on it.",
  )
  @Scoped("workspace:manage")
  @WorkspaceRole("owner")
  blockOperatorProfile(
    @Input(() => ProfileStateInput) input: ProfileStateInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return mark(ctx, input, "operator", "block_profile");
  }

  @Mutation(() => ProfilePayload, "Lifts a block.")
  @Scoped("workspace:manage")
  @WorkspaceRole("owner")
  unblockOperatorProfile(
    @Input(() => ProfileStateInput) input: ProfileStateInput,
    @Ctx() ctx: RequestContext,
  ): Promise<ProfilePayload> {
    return mark(ctx, input, "operator", "unblock_profile");
  }
}
