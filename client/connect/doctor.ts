// Checks all that must hold on this machine for its agents to be gated.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CONFINED_PROFILE } from "../attach";
import { type Credentials, findCredentials } from "../credentials";
import { CountersignError, messageOf, requestJson } from "../http";
import { SCOPES } from "../login";
import { firstWords } from "../shell-words";
import { findProgram } from "../walls/programs";
import { whyNoWalls } from "../walls/self-test";
import { followsProfile, unconnectedWorktrees } from "./connect";
import type { Connector } from "./connector";
import { CONNECTORS } from "./connectors";
import { readSettings } from "./settings-file";

const LOG_IN = "Run `countersign login`, and unset any COUNTERSIGN_KEY.";

export interface Finding {
  /** A `note` is worth knowing, and a `fault` stops calls or lets them go ungated. */
  level: "ok" | "note" | "fault";
  subject: string;
  text: string;
}

interface Hook {
  path: string;
  command: string;
}

export async function examine(folder: string): Promise<Finding[]> {
  const agents = await Promise.all(CONNECTORS.map((connector) => examineAgent(connector, folder)));
  const hooks = agents.flatMap((agent) => agent.hooks);
  const none: Finding = {
    level: "fault",
    subject: "Agents",
    text: `None is connected in ${folder}. Run \`countersign connect\` in your project's folder.`,
  };
  return [
    ...(await examineLogin()),
    ...agents.flatMap(({ findings }) => findings),
    ...(hooks.length === 0 ? [none] : []),
    await examineWalls(hooks),
  ];
}

async function examineLogin(): Promise<Finding[]> {
  let credentials: Credentials;
  try {
    credentials = findCredentials();
  } catch (error) {
    return [{ level: "fault", subject: "Login", text: messageOf(error) }];
  }
  const { url, key } = credentials;
  const server: Finding = { level: "ok", subject: "Server", text: `${url} answers.` };
  try {
    const { body } = await requestJson({ url, token: key }, "/v1/auth/me", undefined, { method: "GET" });
    const scopes = [body.scopes].flat().map(String);
    const isFit = scopes.includes("sessions:write") && scopes.every((scope) => SCOPES.includes(scope));
    const text = isFit
      ? "The key can start sessions."
      : `The key must have just ${SCOPES.join(" and ")}. ${LOG_IN}`;
    return [server, { level: isFit ? "ok" : "fault", subject: "Login", text }];
  } catch (error) {
    const isRefused = error instanceof CountersignError && [401, 403].includes(error.status ?? 0);
    const fix = isRefused ? LOG_IN : "Start the server, or give its address to `countersign login --url`.";
    const text = `${messageOf(error)} ${fix}`;
    return isRefused
      ? [server, { level: "fault", subject: "Login", text }]
      : [{ level: "fault", subject: "Server", text }];
  }
}

async function examineAgent(
  connector: Connector,
  folder: string,
): Promise<{ hooks: Hook[]; findings: Finding[] }> {
  const { adapter, program } = connector;
  const finding = (level: Finding["level"]) => (text: string) => ({ level, subject: adapter.title, text });
  const connectIt = `\`countersign connect ${adapter.id}\``;
  const projectFile = resolve(folder, connector.projectFile);
  try {
    const hooks = [...new Set([connector.managedFile, connector.userFile(), projectFile])].flatMap((path) => {
      const command = connector.gateIn(readSettings(path));
      return command ? [{ path, command }] : [];
    });
    if (hooks.length === 0) {
      const isInstalled = findProgram(program, process.env, []) !== undefined;
      return {
        hooks,
        findings: isInstalled ? [finding("note")(`It is not gated here. Run ${connectIt}.`)] : [],
      };
    }
    const findings: Finding[] = [];
    for (const { path, command } of hooks) {
      const gone = firstWords(command, 2).filter((word) => !existsSync(word));
      const faults = [
        ...gone.map(
          (word) => `${path} runs ${word}, which is gone, so every call is blocked. Run ${connectIt} again.`,
        ),
        ...(await connector.obstacles(path, folder)),
      ];
      findings.push(
        ...(faults.length > 0 ? faults.map(finding("fault")) : [finding("ok")(`Its hooks are in ${path}.`)]),
      );
    }
    if (
      hooks.length > 1 &&
      (!connector.mergesEqualHooks || new Set(hooks.map(({ command }) => command)).size > 1)
    ) {
      findings.push(
        finding("note")(`Each of these files gates every call. Keep one, with ${connectIt} and --undo.`),
      );
    }
    const worktrees = hooks.every(({ path }) => path === projectFile)
      ? unconnectedWorktrees(connector, folder)
      : [];
    findings.push(
      ...worktrees.map((path) =>
        finding("note")(`It is not gated in the worktree ${path}. Run ${connectIt} there.`),
      ),
    );
    return { hooks, findings };
  } catch (error) {
    return { hooks: [], findings: [finding("fault")(messageOf(error))] };
  }
}

async function examineWalls(hooks: Hook[]): Promise<Finding> {
  const why = await whyNoWalls();
  if (!why) return { level: "ok", subject: "Walls", text: "They hold." };
  const areNeeded = hooks.some(({ command }) => followsProfile(command, CONFINED_PROFILE));
  return areNeeded
    ? {
        level: "fault",
        subject: "Walls",
        text: `${why} Until then no command runs, unless you connect with --profile attached.`,
      }
    : { level: "note", subject: "Walls", text: `Commands cannot be confined. ${why}` };
}
