import { join } from "node:path";
import { type Connector, hasOurStatus } from "../../connect/connector";
import { commandOf, hookEntries, setHooks } from "../../connect/settings-file";
import { realPathOf } from "../../walls/context";
import { blockingOnFailure, HOOK_TIMEOUT_SECONDS } from "../deadline";
import { codex, codexHome } from "./adapter";
import { listedHooks } from "./listed-hooks";

const TRUST = "Start codex, and trust them under /hooks.";

export const codexConnector: Connector = {
  adapter: codex,
  program: "codex",
  projectFile: ".codex/hooks.json",
  userFile: () => join(codexHome(), "hooks.json"),
  managedFile: "/etc/codex/hooks.json",
  confinesOnRequest: "Codex has a sandbox of its own, inside which the walls cannot be put up.",
  install(settings, connection) {
    const events = {
      PreToolUse: { command: blockingOnFailure(connection?.command ?? ""), timeout: HOOK_TIMEOUT_SECONDS },
      PermissionRequest: { timeout: 30 },
      PostToolUse: { timeout: 30 },
      UserPromptSubmit: { timeout: 30 },
      // Codex allows no more.
      SessionEnd: { timeout: 3 },
    };
    const shared = connection && { command: connection.command, statusMessage: connection.status };
    setHooks(settings, hookEntries(events, shared), hasOurStatus);
  },
  gateIn: (settings) => commandOf(settings, "PreToolUse", hasOurStatus),
  obstacles,
};

async function obstacles(path: string, folder: string): Promise<string[]> {
  const listed = await listedHooks(folder);
  if (!listed)
    return [`Codex could not be asked whether it trusts the hooks, and skips them until it does. ${TRUST}`];
  const ours = listed.filter(
    (hook) => hasOurStatus(hook) && realPathOf(String(hook.sourcePath)) === realPathOf(path),
  );
  if (ours.length === 0) {
    return [
      `Codex does not load ${path}, so nothing is gated. Start codex here, and trust the folder and then the hooks. ` +
        "Its config.toml must not turn off features.hooks.",
    ];
  }
  const runs = ours.every(
    ({ enabled, trustStatus }) => enabled && ["trusted", "managed"].includes(String(trustStatus)),
  );
  return runs
    ? []
    : [`Codex skips hooks that are untrusted or disabled, in silence, and these are. ${TRUST}`];
}
