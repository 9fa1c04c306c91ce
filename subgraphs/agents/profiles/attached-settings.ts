import { z } from "zod";
import { between, Check, Field, InputType, Int, ObjectType, OPTIONAL } from "../../../schema";
import { setOf } from "../checks";
import { badField } from "./bad-field";

const MAX_PORTS = 20;
const MAX_VARIABLES = 50;

@ObjectType("How a profile treats a coding agent on a person's own machine. Hosted sessions ignore it.")
export class AttachedSettings {
  @Field(() => Boolean, "Whether shell commands run inside walls, so that only what crosses them asks.")
  confine!: boolean;

  @Field(() => [Int], "The ports of the host's loopback that a confined command reaches.")
  hostPorts!: number[];

  @Field(() => [String], "The variables that a confined command gets although they look like credentials.")
  variables!: string[];

  @Field(() => Boolean, "Whether a request that its creator may approve alone is also put in their terminal.")
  terminalAnswers!: boolean;

  @Field(
    () => Boolean,
    "Whether what the built-in rules would ask is recorded, and left to the agent's own prompts.",
  )
  watch!: boolean;
}

@InputType("Settings for attached coding agents. What is left out is carried over.")
export class AttachedSettingsInput {
  @Field(() => Boolean, "Confines shell commands. A workspace profile must if its base does.", OPTIONAL)
  confine?: boolean | null;

  @Field(
    () => [Int],
    `Up to ${MAX_PORTS} ports. A workspace profile can keep only those of its base.`,
    OPTIONAL,
  )
  @Check(z.array(between(1024, 65535)).max(MAX_PORTS, `must have at most ${MAX_PORTS} items`))
  hostPorts?: number[] | null;

  @Field(
    () => [String],
    `Up to ${MAX_VARIABLES} names. A workspace profile can keep only those of its base.`,
    OPTIONAL,
  )
  @Check(
    setOf(
      z
        .string()
        .trim()
        .regex(/^[A-Za-z_]\w{0,127}$/, "must be a variable's name"),
      MAX_VARIABLES,
    ),
  )
  variables?: string[] | null;

  @Field(
    () => Boolean,
    "Takes answers in the terminal. A workspace profile can only if its base does.",
    OPTIONAL,
  )
  terminalAnswers?: boolean | null;

  @Field(() => Boolean, "Only watches. A workspace profile can only if its base does.", OPTIONAL)
  watch?: boolean | null;
}

export const PLAIN_ATTACHMENT: AttachedSettings = {
  confine: false,
  hostPorts: [],
  variables: [],
  terminalAnswers: false,
  watch: false,
};

export function chooseAttachedSettings(
  input: AttachedSettingsInput | null | undefined,
  previous: AttachedSettings | undefined,
  base: AttachedSettings | undefined,
): AttachedSettings {
  const carried = narrowed(previous ?? base ?? PLAIN_ATTACHMENT, base);
  const chosen: AttachedSettings = {
    confine: input?.confine ?? carried.confine,
    hostPorts: [...new Set(input?.hostPorts ?? carried.hostPorts)],
    variables: input?.variables ?? carried.variables,
    terminalAnswers: input?.terminalAnswers ?? carried.terminalAnswers,
    watch: input?.watch ?? carried.watch,
  };
  if (chosen.watch && chosen.confine) throw badField("attached", "a profile that watches confines nothing");
  const allowed = narrowed(chosen, base);
  const names = Object.keys(chosen) as (keyof AttachedSettings)[];
  const wider = names.find((name) => String(chosen[name]) !== String(allowed[name]));
  if (wider) throw badField("attached", `${wider} would be wider than in the base`);
  return chosen;
}

function narrowed(settings: AttachedSettings, base: AttachedSettings | undefined): AttachedSettings {
  if (!base) return settings;
  return {
    confine: settings.confine || base.confine,
    hostPorts: settings.hostPorts.filter((port) => base.hostPorts.includes(port)),
    variables: settings.variables.filter((name) => base.variables.includes(name)),
    terminalAnswers: settings.terminalAnswers && base.terminalAnswers,
    watch: settings.watch && base.watch,
  };
}
