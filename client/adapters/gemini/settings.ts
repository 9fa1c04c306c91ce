import { dirname, join } from "node:path";
import { isWithin } from "../../../policy/paths/names";
import type { Connector } from "../../connect/connector";
import { commandOf, hookEntries, readSettings, setHooks } from "../../connect/settings-file";
import { isObject, type JsonObject } from "../../http";
import { blockingOnFailure, HOOK_TIMEOUT_SECONDS } from "../deadline";
import { gemini, geminiFolder } from "./adapter";

const NAME = "countersign";
const REPORTING = { timeout: 30_000 };

const isOurs = ({ name }: JsonObject) => name === NAME;
const userFile = (): string => join(geminiFolder(), "settings.json");
const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const geminiConnector: Connector = {
  adapter: gemini,
  program: "gemini",
  projectFile: ".gemini/settings.json",
  userFile,
  managedFile:
    process.platform === "darwin"
      ? "/Library/Application Support/GeminiCli/settings.json"
      : "/etc/gemini-cli/settings.json",
  allowsComments: true,
  mergesEqualHooks: true,
  install(settings, connection) {
    const events = {
      BeforeTool: {
        command: blockingOnFailure(connection?.command ?? ""),
        timeout: HOOK_TIMEOUT_SECONDS * 1000,
      },
      AfterTool: REPORTING,
      BeforeAgent: REPORTING,
      SessionEnd: REPORTING,
    };
    const shared = connection && { name: NAME, command: connection.command, description: connection.status };
    setHooks(settings, hookEntries(events, shared), isOurs);
  },
  gateIn: (settings) => commandOf(settings, "BeforeTool", isOurs),
  obstacles,
};

function obstacles(path: string, folder: string): string[] {
  const files = new Set([path, userFile(), join(folder, geminiConnector.projectFile)]);
  const switchedOff = [...files].filter((file) => {
    const { enabled, disabled } = objectIn(readSettings(file).hooksConfig);
    return enabled === false || [disabled].flat().includes(NAME);
  });
  return [
    ...switchedOff.map((file) => `${file} turns the hooks off, so nothing is gated. Remove its hooksConfig.`),
    ...(isTrusted(folder)
      ? []
      : [
          "Gemini CLI loads no hooks in a folder that it does not trust. Start gemini here, and trust the folder.",
        ]),
  ];
}

/** The longest of the paths that cover a folder decides. */
function isTrusted(folder: string): boolean {
  const { folderTrust } = objectIn(readSettings(userFile()).security);
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === "true" || objectIn(folderTrust).enabled === false)
    return true;
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(), "trustedFolders.json");
  const [deciding] = Object.entries(readSettings(file))
    .filter(([path, level]) => isWithin(folder, level === "TRUST_PARENT" ? dirname(path) : path))
    .sort(([left], [right]) => right.length - left.length);
  return deciding !== undefined && deciding[1] !== "DO_NOT_TRUST";
}
