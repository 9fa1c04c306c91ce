import { resolve } from "node:path";
import { Command, Option } from "commander";
import { checkTarget, CONFINED_PROFILE, describeTarget, type Target, WATCH_PROFILE } from "../client/attach";
import type { Connector } from "../client/connect/connector";
import { CONNECTORS } from "../client/connect/connectors";
import { findCredentials } from "../client/credentials";
import { messageOf } from "../client/http";
import { withTargetOptions } from "./target-options";

interface Options extends Target {
  watch?: boolean;
  user?: boolean;
  managed?: boolean;
  undo?: boolean;
}

export function connectCommand(): Command {
  const command = new Command("connect").description("Put an agent that you already use behind the gate.");
  for (const connector of CONNECTORS) command.addCommand(commandFor(connector));
  return command;
}

function commandFor(connector: Connector): Command {
  const watch = new Option("--watch", "only record what would have asked, and leave its own prompts on");
  const managed = new Option(
    "--managed",
    "print the settings that an administrator deploys to every machine",
  );
  const byDefault = `${CONFINED_PROFILE} where the walls hold, or else attached`;
  return withTargetOptions(
    new Command(connector.adapter.id),
    connector.confinesOnRequest ? undefined : byDefault,
  )
    .description(`Add Countersign's hooks to ${connector.projectFile} in this folder.`)
    .addOption(watch.conflicts(["agent", "profile"]))
    .option("--user", "use your own settings instead, which hold in every project")
    .addOption(managed.conflicts(["user", "undo"]))
    .option("--undo", "remove the hooks")
    .action((options: Options) => run(connector, options));
}

async function run(
  connector: Connector,
  { agent, profile, watch, user, managed, undo }: Options,
): Promise<void> {
  const { connect, disconnect, managedSettings } = await import("../client/connect/connect");
  const path = user ? connector.userFile() : resolve(connector.projectFile);
  if (undo) {
    const wasThere = disconnect(connector, path);
    return console.log(
      wasThere ? `Removed the hooks from ${path}.` : `${path} has no hooks of Countersign's.`,
    );
  }
  const asked = watch ? { profile: WATCH_PROFILE } : { agent, profile };
  checkTarget(asked);
  if (managed) return printManaged(connector, managedSettings(connector, asked));

  const { target, changed, whyNotConfined } = await connect(connector, path, asked);
  console.log(changed ? `Added the hooks to ${path}.` : `The hooks are already in ${path}.`);
  console.log(
    `From its next start, ${connector.adapter.title} follows ${describeTarget(target)}. To take that back, add --undo.`,
  );
  if (whyNotConfined) console.log(`Its commands are not confined. ${whyNotConfined}`);
  else if (target.profile === CONFINED_PROFILE)
    console.log("The walls hold here, so its commands run confined.");
  for (const warning of await warningsFor(connector, path, user)) console.error(`Warning: ${warning}`);
}

function printManaged(connector: Connector, settings: object): void {
  console.log(JSON.stringify(settings, null, 2));
  console.error(
    `Deploy this as ${connector.managedFile}. Each machine needs Node and Countersign at these same paths, ` +
      "and each person runs `countersign login`. `countersign doctor` checks a machine.",
  );
}

async function warningsFor(connector: Connector, path: string, user?: boolean): Promise<string[]> {
  const { unconnectedWorktrees } = await import("../client/connect/connect");
  const warnings = await connector.obstacles(path, process.cwd());
  const worktrees = user ? [] : unconnectedWorktrees(connector, process.cwd());
  if (worktrees.length > 0) {
    warnings.push(
      `this does not cover an agent that starts in another worktree: ${worktrees.join(", ")}. ` +
        "Connect in each, or add --user.",
    );
  }
  try {
    findCredentials();
  } catch (error) {
    warnings.push(`every call will be refused. ${messageOf(error)}`);
  }
  return warnings;
}
