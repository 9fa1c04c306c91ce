import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "../../policy";
import { builtinTools } from "../../worker/tools/builtin";
import { openWorkspace } from "../../worker/workspace/workspace";

const hasBubblewrap = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** Skipped where bubblewrap does not work, but never in CI. */
export const describeWithSandbox = hasBubblewrap || process.env.CI === "true" ? describe : describe.skip;

export const SAMPLE_APP = { id: "sample-app", url: null, branch: "main" };

/** A folder that is removed after the file's tests. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "countersign-worker-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function workspaceOf({ dataDir }, sessionId) {
  return join(dataDir, "workspaces", sessionId, "workspace");
}

/** Gives a test server's worker a credential, and returns its reference. */
export function addSecret({ dataDir }, value) {
  const reference = randomUUID();
  mkdirSync(join(dataDir, "secrets"), { recursive: true });
  writeFileSync(join(dataDir, "secrets", reference), `${value}\n`);
  return reference;
}

/** A new session's workspace, whose tools run as they do once the gate has started a call. */
export async function openTools(host, isolation, repository = SAMPLE_APP) {
  const claim = { session_id: randomUUID(), isolation, repository, tools: [] };
  const workspace = await openWorkspace(claim, { privateFolders: [], ...host }, new AbortController().signal);
  const { all } = await builtinTools({ claim });

  function run(tool, input, signal = new AbortController().signal) {
    const effects = inspect({ tool, input }, workspace.files());
    return all
      .find(({ name }) => name === tool)
      .run(input, { workspace, effects, signal })
      .catch((error) => ({ isError: true, content: error.message }));
  }
  return {
    workspace,
    run,
    text: async (tool, input) => (await run(tool, input)).content,
    path: (name) => join(workspace.folder, name),
  };
}
