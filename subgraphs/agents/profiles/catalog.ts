import { forbidden, isWorkspaceAdmin, ApiError, type RequestContext } from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { unsupported } from "../refusals";
import { isUnattended, serverAllows } from "./modes";
import { Profile, type ProfileState } from "./profile";
import { SHIPPED_PROFILES } from "./shipped";

interface Marks {
  profileId: string;
  retired: boolean;
  blocked: boolean;
}

function stateOf(own: Marks | undefined, base: Marks | undefined): ProfileState {
  if (own?.blocked) return "blocked";
  if (base?.blocked) return "base_blocked";
  if (own?.retired) return "retired";
  return base?.retired ? "base_retired" : "usable";
}

/** Every version that the workspace has, the shipped ones first, whatever the server allows today. */
export async function findAllProfiles(db: Queryable, workspaceId: string): Promise<Profile[]> {
  const stored = await db
    .repository(Profile)
    .find({ where: { workspaceId }, order: { source: "ASC", name: "ASC", version: "ASC" } });
  const marks = await db.rows<Marks>(sql`SELECT * FROM profile_states WHERE workspace_id = ${workspaceId}`);
  const marksOf = new Map<string | null, Marks>(marks.map((row) => [row.profileId, row]));
  const followed = new Set(stored.map(({ previousId }) => previousId));
  return [...SHIPPED_PROFILES, ...stored].map((profile) => ({
    ...profile,
    workspaceId,
    state: stateOf(marksOf.get(profile.id), marksOf.get(profile.baseProfileId)),
    latest: !followed.has(profile.id),
  }));
}

export async function findCatalog(db: Queryable, { caller, settings }: RequestContext): Promise<Profile[]> {
  const all = await findAllProfiles(db, caller.workspaceId);
  return all.filter(({ permissionMode }) => serverAllows(settings, permissionMode));
}

/** As people know it, and not by its id. */
export function profileName({ name, version }: Profile): string {
  return `${name} v${version}`;
}

export function profileBlocked(profile?: Profile): ApiError {
  const subject = profile ? `The profile ${profileName(profile)}` : "The session's profile";
  return new ApiError("PROFILE_BLOCKED", `${subject} is blocked.`);
}

export function isBlocked({ state }: Profile): boolean {
  return state === "blocked" || state === "base_blocked";
}

export function assertNotBlocked(profile: Profile): void {
  if (isBlocked(profile)) throw profileBlocked(profile);
}

/** A profile that something may run on. A retired one still serves the releases that were made on it. */
export async function runnableProfile(db: Queryable, ctx: RequestContext, id: string): Promise<Profile> {
  const profile = (await findCatalog(db, ctx)).find((candidate) => candidate.id === id);
  if (!profile) throw unsupported(`There is no profile ${id}.`);
  assertNotBlocked(profile);
  return profile;
}

/** A profile that the caller picks for a new release, or for a session with no release. */
export async function chooseProfile(db: Queryable, ctx: RequestContext, id: string): Promise<Profile> {
  const profile = await runnableProfile(db, ctx, id);
  if (profile.state !== "usable") throw unsupported(`The profile ${profileName(profile)} is retired.`);
  if (
    isUnattended(profile.permissionMode) &&
    !(await db.first(sql`SELECT WHERE ${isWorkspaceAdmin(ctx.caller)}`))
  ) {
    throw forbidden("role", "Only a workspace owner or admin may choose a profile in which everything runs.");
  }
  return profile;
}

export function assertOffersModel(profile: Profile, model: string): void {
  if (profile.models.includes(model)) return;
  throw unsupported(
    `The profile ${profileName(profile)} does not offer the model ${model}. It offers ${profile.models.join(", ")}.`,
  );
}

export function assertOffersRepository(profile: Profile, repositoryId: string | null): void {
  const { repositoryIds, repositoryMode } = profile;
  if (repositoryId !== null && !repositoryIds.includes(repositoryId)) {
    throw unsupported(`The profile ${profileName(profile)} has no repository ${repositoryId}.`);
  }
  if (repositoryId === null && repositoryMode === "required") {
    throw unsupported(
      `The profile ${profileName(profile)} needs a repository, one of: ${repositoryIds.join(", ")}.`,
    );
  }
}
