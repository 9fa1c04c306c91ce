import type { Schema } from "../api/graphql";
import { type Catalog, latestOf, type Profile } from "./catalog";
import type { Mode } from "./modes";

/** A profile as its editor holds it. One with a base is a workspace profile. */
export interface ProfileValues {
  name: string;
  baseProfileId: string | null;
  permissionMode: Mode;
  tools: string[];
  allow: string[];
  ask: string[];
  attached: Profile["attached"];
  model: string;
  models: string[];
  connectionId: Schema<"ModelConnection">;
  runtimeVersion: string;
  repositoryIds: string[];
  repositoryOptional: boolean;
}

export function valuesOf(profile: Profile): ProfileValues {
  const {
    name,
    baseProfileId,
    permissionMode,
    tools,
    model,
    models,
    connectionId,
    runtimeVersion,
    repositoryIds,
  } = profile;
  return {
    ...{
      name,
      baseProfileId,
      permissionMode,
      tools,
      model,
      models,
      connectionId,
      runtimeVersion,
      repositoryIds,
    },
    ...profile.houseCommands,
    attached: profile.attached,
    repositoryOptional: profile.repositoryMode === "OPTIONAL",
  };
}

export function usableBases({ profiles }: Catalog): Profile[] {
  return profiles.filter(
    ({ source, state, viewerCanChoose }) => source === "OPERATOR" && state === "USABLE" && viewerCanChoose,
  );
}

/** A new workspace profile has all of its base, and starts on the mode that the base suggests. */
export function startingOn(base: Profile, name = ""): ProfileValues {
  return { ...valuesOf(base), name, baseProfileId: base.id, permissionMode: base.suggestedMode };
}

export function newValues(source: Profile["source"], catalog: Catalog): ProfileValues {
  const shipped = catalog.profiles[0]!;
  if (source === "OPERATOR") {
    return {
      ...valuesOf(shipped),
      name: "",
      permissionMode: "AUTO",
      connectionId: "ANTHROPIC",
      repositoryIds: [],
    };
  }
  const bases = usableBases(catalog).filter(({ latest }) => latest);
  return startingOn(bases.find(({ suggestedMode }) => suggestedMode === "AUTO") ?? bases[0] ?? shipped);
}

/** Moves a saved profile onto another base, less what that base lacks. Its mode is for a person to change. */
export function rebased(values: ProfileValues, base: Profile): ProfileValues {
  const models = values.models.filter((model) => base.models.includes(model));
  return {
    ...values,
    baseProfileId: base.id,
    tools: values.tools.filter((tool) => base.tools.includes(tool)),
    allow: values.allow.filter((command) => base.houseCommands.allow.includes(command)),
    ask: [...new Set([...base.houseCommands.ask, ...values.ask])],
    attached: base.attached,
    models: models.length > 0 ? models : base.models,
    model: models.includes(values.model) ? values.model : (models[0] ?? base.model),
  };
}

/** With these house commands added, on the base's latest version if only that has them. */
export function withCommands(
  values: ProfileValues,
  commands: string[],
  { profiles }: Catalog,
): ProfileValues {
  const added = { ...values, allow: [...new Set([...values.allow, ...commands])] };
  const base = profiles.find(({ id }) => id === values.baseProfileId);
  if (!base || commands.every((command) => base.houseCommands.allow.includes(command))) return added;
  return rebased(added, latestOf(base, profiles));
}
