// Turns input into a profile version, or refuses it. Nothing here writes.
import type { HouseCommands } from "../../../policy";
import { ApiError, type RequestContext } from "../../../schema";
import { type Queryable, sql } from "../../../store";
import { firstUnknownRepository } from "../repositories/repository";
import { chooseAttachedSettings } from "./attached-settings";
import { badField } from "./bad-field";
import { assertNotBlocked, findAllProfiles, profileName } from "./catalog";
import { chooseTools } from "./choose-tools";
import type { CreateOperatorProfileInput, CreateWorkspaceProfileInput, ProfileInput } from "./inputs";
import { modesWithin, serverAllows } from "./modes";
import type { Profile, ProfileSource, ProfileVersion } from "./profile";

function stalePrevious(message: string): ApiError {
  return new ApiError("REVISION_CONFLICT", message, { reason_code: "stale_previous" });
}

function previousVersion(all: Profile[], source: ProfileSource, input: ProfileInput): Profile | undefined {
  const latest = all.find(
    (profile) => profile.source === source && profile.name === input.name && profile.latest,
  );
  if ((input.previousId ?? undefined) === latest?.id) return latest;
  throw stalePrevious(
    latest
      ? `The latest version of ${input.name} is ${latest.id}. Name it in previous_id, or take another name.`
      : `${input.name} has no version yet, so previous_id must be left out.`,
  );
}

function chooseHouseCommands(input: ProfileInput, previous?: Profile, base?: Profile): HouseCommands {
  // Only the very same words: a longer command can bring in more, as `git reset --hard` does beside `git`.
  const withinBase = (command: string): boolean => base?.houseCommands.allow.includes(command) ?? true;
  const carried = (previous ?? base)?.houseCommands;
  const allow = input.houseCommands?.allow ?? carried?.allow.filter(withinBase) ?? [];
  const beyond = allow.find((command) => !withinBase(command));
  if (beyond) throw badField("houseCommands", `the base does not bring \`${beyond}\` into range`);
  const ask = input.houseCommands?.ask ?? carried?.ask ?? [];
  return { allow, ask: [...new Set([...(base?.houseCommands.ask ?? []), ...ask])] };
}

type Setting = Pick<
  ProfileVersion,
  "source" | "connectionId" | "runtimeKind" | "runtimeVersion" | "repositoryMode" | "repositoryIds"
>;

function draft(
  input: ProfileInput,
  all: Profile[],
  idPrefix: string,
  setting: Setting,
  base?: Profile,
): ProfileVersion {
  const { name, model, models, permissionMode } = input;
  if (!models.includes(model)) throw badField("model", "must be one of models");
  const previous = previousVersion(all, setting.source, input);
  const version = (previous?.version ?? 0) + 1;
  return {
    id: `${idPrefix}_${name}_v${version}`,
    name,
    version,
    previousId: previous?.id ?? null,
    baseProfileId: base?.id ?? null,
    model,
    models,
    permissionMode,
    houseCommands: chooseHouseCommands(input, previous, base),
    attached: chooseAttachedSettings(input.attached, previous?.attached, base?.attached),
    ...chooseTools(input, previous, base),
    ...setting,
  };
}

function assertServerAllows({ settings }: RequestContext, { permissionMode }: ProfileInput): void {
  if (serverAllows(settings, permissionMode)) return;
  const message = `${permissionMode} needs a server with PLATFORM_ALLOW_UNATTENDED_PERMISSIONS=true`;
  throw badField("permissionMode", message, "unattended_not_allowed");
}

function assertNarrows(base: Profile, { permissionMode, model, models }: ProfileInput): void {
  const modes = modesWithin(base.permissionMode);
  if (!modes.includes(permissionMode))
    throw badField("permissionMode", `the base offers only ${modes.join(", ")}`);
  const offered = `the base offers only ${base.models.join(", ")}`;
  if (!base.models.includes(model)) throw badField("model", offered);
  if (!models.every((each) => base.models.includes(each))) throw badField("models", offered);
}

export async function draftWorkspaceProfile(
  db: Queryable,
  ctx: RequestContext,
  input: CreateWorkspaceProfileInput,
): Promise<ProfileVersion> {
  assertServerAllows(ctx, input);
  const { workspaceId } = ctx.caller;
  const all = await findAllProfiles(db, workspaceId);
  const base = all.find(
    ({ id, permissionMode }) => id === input.baseProfileId && serverAllows(ctx.settings, permissionMode),
  );
  if (base?.source !== "operator") throw badField("baseProfileId", "must be the id of an operator profile");
  assertNotBlocked(base);
  if (base.state !== "usable") throw badField("baseProfileId", `is ${profileName(base)}, which is retired`);
  assertNarrows(base, input);

  const { slug } = await db.one<{ slug: string }>(sql`SELECT slug FROM workspaces WHERE id = ${workspaceId}`);
  const { connectionId, runtimeKind, runtimeVersion, repositoryMode, repositoryIds } = base;
  const inherited = { connectionId, runtimeKind, runtimeVersion, repositoryMode, repositoryIds };
  return draft(input, all, `ws_${slug}`, { source: "workspace", ...inherited }, base);
}

export async function draftOperatorProfile(
  db: Queryable,
  ctx: RequestContext,
  input: CreateOperatorProfileInput,
): Promise<ProfileVersion> {
  assertServerAllows(ctx, input);
  const { workspaceId } = ctx.caller;
  const { connectionId, runtimeVersion, repositoryIds } = input;
  const runtimeKind = connectionId === "anthropic" ? "claude_agent_sdk" : "scripted";
  // The scripted engine stands in for the SDK, so a client may ask for either of them there.
  if (input.runtimeKind !== runtimeKind && input.runtimeKind !== "claude_agent_sdk") {
    throw badField("runtimeKind", `the connection ${connectionId} runs ${runtimeKind}`);
  }

  const hasRepositories = repositoryIds.length > 0;
  const repositoryMode = input.repositoryMode ?? (hasRepositories ? "required" : "none");
  if (repositoryMode === (hasRepositories ? "none" : "required")) {
    throw badField(
      "repositoryIds",
      `must ${hasRepositories ? "be" : "not be"} empty when the mode is ${repositoryMode}`,
    );
  }
  const unknown = await firstUnknownRepository(db, workspaceId, repositoryIds);
  if (unknown) throw badField("repositoryIds", `${unknown} is not a registered repository`);

  const setting = { connectionId, runtimeKind, runtimeVersion, repositoryMode, repositoryIds } as const;
  return draft(input, await findAllProfiles(db, workspaceId), "op", { source: "operator", ...setting });
}
