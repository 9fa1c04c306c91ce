import { mkdtempSync, rmdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Command, InvalidArgumentError, Option } from "commander";
import type { Decision, Effects, InspectedCall, TeamRules, ToolCall } from "../policy";
import { PERMISSION_MODES, type PermissionMode } from "../policy/types";
import { loadRules } from "./rules/file";

interface Options {
  workspace: string;
  mode: PermissionMode;
  sandboxed?: boolean;
  confined?: boolean;
  rules?: string;
  json?: boolean;
}

type Policy = typeof import("../policy");

export function checkCommand(): Command {
  return new Command("check")
    .description("Give the verdict on tool calls, with no server. Nothing is run.")
    .argument(
      "[command]",
      "a shell command, in quotes; without it, JSON Lines {tool, input} are read from stdin",
    )
    .option("--workspace <dir>", "the folder that the agent works in", ".")
    .option("--mode <mode>", PERMISSION_MODES.join(", "), parseMode, "default")
    .option("--sandboxed", "judge as for a session with no network and no credentials")
    .addOption(
      new Option("--confined", "judge as for an attached session that confines its commands").conflicts(
        "sandboxed",
      ),
    )
    .option("--rules <file>", "judge under a team's rules, each call as the first of a session")
    .option("--json", "print {verdict, rule, reason} for each call")
    .action(check);
}

function parseMode(text: string): PermissionMode {
  const mode = PERMISSION_MODES.find((name) => name.toLowerCase() === text.trim().toLowerCase());
  if (!mode) throw new InvalidArgumentError(`The modes are ${PERMISSION_MODES.join(", ")}.`);
  return mode;
}

async function check(command: string | undefined, options: Options): Promise<void> {
  const { workspace, mode, sandboxed = false, confined, json } = options;
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`The workspace ${workspace} is not a folder.`);
  }
  if (command === undefined && process.stdin.isTTY) {
    throw new Error(`Give a shell command, as in: countersign check "git status", or pipe JSON Lines in.`);
  }
  const policy = await import("../policy");
  const { configFolder } = await import("../client/private-files");
  const { OWN_CODE } = await import("../client/installation");
  const privateFolders = [configFolder(), process.env.COUNTERSIGN_DATA || []].flat();
  const agentFolders = sandboxed
    ? undefined
    : policy.claudeCodeFolders({ configDir: process.env.CLAUDE_CONFIG_DIR });
  const files = policy.localFiles({
    workspace,
    privateFolders,
    ownCode: OWN_CODE,
    agentFolders,
    temp: confined ? emptyFolder() : undefined,
  });
  const rules = policy.defaultRules({ mode, sandboxed, confined });
  const teamRulesFor = options.rules === undefined ? null : await teamRulesIn(options.rules, options);
  // A reader that has seen enough, such as `head`, is no fault.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

  for await (const call of command === undefined ? readCalls() : [{ tool: "Bash", input: { command } }]) {
    if (typeof call === "string") {
      // Each line still gets an answer, so that a program can pair them up.
      if (json) console.log(JSON.stringify({ verdict: "deny", rule: "invalid_input", reason: call }));
      console.error(`countersign: ${call}`);
      process.exitCode = 1;
      continue;
    }
    warnOfNearMiss(call.tool, policy);
    const effects = policy.inspect(call, files);
    const inspected = policy.inspectedCall(call, effects);
    const decision = withoutClassifier(
      policy.decide(inspected, { ...rules, team: teamRulesFor?.(inspected) }),
    );
    const { verdict, rule, reason } = decision;
    console.log(
      json
        ? JSON.stringify({ verdict, rule, reason, confined: decision.confined })
        : explain(policy, call, effects, decision),
    );
  }
}

async function teamRulesIn(file: string, options: Options): Promise<(call: InspectedCall) => TeamRules> {
  const { teamRulesInTrial, trialOf } = await import("../policy/team-rules");
  const { ruleSet } = await loadRules(file);
  const trial = trialOf({ tool: "Bash", confined: options.confined, now: new Date().toISOString() });
  return (call) => teamRulesInTrial(ruleSet, call, trial, options.sandboxed);
}

/** Stands for a new session's temporary folder, until the program ends. */
function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "countersign-check-"));
  process.on("exit", () => rmdirSync(folder));
  return folder;
}

/** Each line's call, or what is wrong with the line. */
async function* readCalls(): AsyncGenerator<ToolCall | string> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() !== "") yield parseCall(line.trim(), number);
  }
}

function parseCall(line: string, number: number): ToolCall | string {
  let call: Partial<Record<keyof ToolCall, unknown>> | null;
  try {
    call = JSON.parse(line);
  } catch {
    return `Line ${number} is not JSON. Give one {"tool": …, "input": {…}} a line, in UTF-8.`;
  }
  const { tool, input } = call ?? {};
  if (typeof tool !== "string" || tool === "") return `Line ${number} needs "tool", a name such as "Bash".`;
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    return `Line ${number} needs "input", an object such as {"command": "ls"}.`;
  }
  return { tool, input: input as ToolCall["input"] };
}

/** A function of the user's own may be called `read`, so a name is never corrected. */
function warnOfNearMiss(tool: string, { BUILTIN_TOOLS }: Policy): void {
  const meant = BUILTIN_TOOLS.find((name) => name.toLowerCase() === tool.trim().toLowerCase());
  if (meant === undefined || meant === tool) return;
  console.error(`countersign: Tool names are exact, so ${JSON.stringify(tool)} is not judged as "${meant}".`);
}

function withoutClassifier(decision: Decision): Decision {
  if (decision.verdict !== "classify") return decision;
  return {
    ...decision,
    verdict: "ask",
    reason: `${decision.reason} In a session, the classifier would answer.`,
  };
}

function explain(policy: Policy, call: ToolCall, effects: Effects, decision: Decision): string {
  const summary = policy.summarize(call, effects, decision);
  return `${decision.verdict.padEnd(5)}  ${summary}\n       ${decision.reason} [${decision.rule}]`;
}
