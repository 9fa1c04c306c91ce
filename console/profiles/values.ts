import type { Schema } from "../api/graphql";
import { gained, type Warnings } from "../ui";
import { type Catalog, type Profile } from "./catalog";
import { type Mode, MODES } from "./modes";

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
function startingOn(base: Profile): ProfileValues {
  return { ...valuesOf(base), name: "", baseProfileId: base.id, permissionMode: base.suggestedMode };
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

function attachedWithin(own: Profile["attached"], base: Profile["attached"]): Profile["attached"] {
  const confine = own.confine || base.confine;
  return {
    confine,
    hostPorts: own.hostPorts.filter((port) => base.hostPorts.includes(port)),
    variables: own.variables.filter((name) => base.variables.includes(name)),
    terminalAnswers: own.terminalAnswers && base.terminalAnswers,
    watch: own.watch && base.watch && !confine,
  };
}

/** Moves a profile onto another base, less what that base lacks. Its mode is for a person to change. */
export function rebased(values: ProfileValues, base: Profile): ProfileValues {
  const models = values.models.filter((model) => base.models.includes(model));
  return {
    ...values,
    baseProfileId: base.id,
    tools: values.tools.filter((tool) => base.tools.includes(tool)),
    allow: values.allow.filter((command) => base.houseCommands.allow.includes(command)),
    ask: [...new Set([...base.houseCommands.ask, ...values.ask])],
    attached: attachedWithin(values.attached, base.attached),
    models: models.length > 0 ? models : base.models,
    model: models.includes(values.model) ? values.model : (models[0] ?? base.model),
  };
}

/** By how much runs with no person's word. */
const MODE_RANKS: Record<Mode, number> = {
  PLAN: 0,
  DONT_ASK: 1,
  DEFAULT: 1,
  ACCEPT_EDITS: 2,
  AUTO: 3,
  BYPASS_PERMISSIONS: 4,
};

export function profileWarnings(before: ProfileValues, after: ProfileValues): Warnings {
  const [was, is] = [MODES[before.permissionMode], MODES[after.permissionMode]];
  return [
    MODE_RANKS[after.permissionMode] > MODE_RANKS[before.permissionMode] &&
      `The mode goes from ${was.label} to ${is.label}. ${is.description}`,
    gained("It gains these tools", before.tools, after.tools),
    gained("These then run without asking", before.allow, after.allow),
    gained("These no longer always ask", after.ask, before.ask),
    gained("It can work in these repositories too", before.repositoryIds, after.repositoryIds),
    ...attachedWarnings(before.attached, after.attached),
  ];
}

function attachedWarnings(before: Profile["attached"], after: Profile["attached"]): Warnings {
  return [
    after.watch &&
      !before.watch &&
      "Coding agents are then only watched: a call that would ask is left to their own prompts.",
    before.confine && !after.confine && "Their commands are no longer confined.",
    after.confine && !before.confine && "Commands that stay inside the walls then run without asking.",
    gained(
      "Confined commands reach these ports too",
      before.hostPorts.map(String),
      after.hostPorts.map(String),
    ),
    gained("Confined commands get these variables too", before.variables, after.variables),
    after.terminalAnswers && !before.terminalAnswers && "Requests can then be answered in the terminal.",
  ];
}
