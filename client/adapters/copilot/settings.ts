import { join } from "node:path";
import { isWithin } from "../../../policy/paths/names";
import type { Connector } from "../../connect/connector";
import { readSettings } from "../../connect/settings-file";
import { isObject, type JsonObject } from "../../http";
import { blockingOnFailure, HOOK_TIMEOUT_SECONDS } from "../deadline";
import { copilot, copilotHome } from "./adapter";

const OTHER_EVENTS = [
  "permissionRequest",
  "postToolUse",
  "postToolUseFailure",
  "userPromptSubmitted",
  "sessionEnd",
];

const userFile = (): string => join(copilotHome(), "hooks/countersign.json");

/** Copilot reads every file in a folder of hooks, so ours is a file of its own. */
export const copilotConnector: Connector = {
  adapter: copilot,
  program: "copilot",
  projectFile: ".github/hooks/countersign.json",
  userFile,
  managedFile: "/etc/github-copilot/policy.d/countersign.json",
  install(settings, connection) {
    if (!connection) {
      if (settings.hooks) settings.hooks = {};
      return;
    }
    const hook = (bash: string, timeoutSec: number) => [{ type: "command", bash, timeoutSec }];
    settings.version = 1;
    settings.hooks = {
      preToolUse: hook(blockingOnFailure(connection.command), HOOK_TIMEOUT_SECONDS),
      ...Object.fromEntries(OTHER_EVENTS.map((event) => [event, hook(connection.command, 30)])),
    };
  },
  gateIn,
  obstacles,
};

function gateIn({ hooks }: JsonObject): string | undefined {
  const [hook]: unknown[] = [isObject(hooks) && hooks.preToolUse].flat();
  return isObject(hook) ? String(hook.bash) : undefined;
}

function obstacles(path: string, folder: string): string[] {
  const own = ["config.json", "settings.json"].map((name) => join(copilotHome(), name));
  const inProject = ["settings.json", "settings.local.json"].map((name) =>
    join(folder, ".github/copilot", name),
  );
  const files = path === copilotConnector.managedFile ? [] : [path, ...own, ...inProject];
  const switchedOff = files.filter((file) => readSettings(file).disableAllHooks === true);
  const trusted = own.flatMap((file) => readSettings(file).trustedFolders ?? []);
  const isLoaded = !isWithin(path, folder) || trusted.some((each) => isWithin(folder, String(each)));
  return [
    ...switchedOff.map((file) => `${file} sets disableAllHooks, so nothing is gated. Remove that setting.`),
    ...(isLoaded
      ? []
      : [
          "Copilot CLI loads a project's hooks only in a folder that it trusts. Start copilot here, and trust the folder for good.",
        ]),
  ];
}
