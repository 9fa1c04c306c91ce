import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addAgent, addTeam, bash } from "../support";

export const PUSH = { tool: "mcp__github__push", input: {} };

/** A step that commits a new file. */
export function commit(name) {
  return bash(
    `echo ${name} > ${name}.txt && git add -A && git commit -q -m "Add ${name}" && git rev-parse HEAD`,
  );
}

/** A real repository, with one commit on `trunk`. */
export function makeRemote(folder) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: folder,
      encoding: "utf8",
    }).trim();
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "hello.txt"), "hello\n");
  git("init", "--quiet", "--initial-branch=trunk");
  git("add", ".");
  git("commit", "--quiet", "--no-gpg-sign", "--message=Start");
  return {
    folder,
    git,
    /** The commit on a session's branch, or "" when there is no such branch. */
    tip: (sessionId) => git("for-each-ref", "--format=%(objectname)", `refs/heads/agent/${sessionId}`),
  };
}

/** Registers repositories by id, and gives the id of a profile that lists them. */
export async function addProfile(owner, repositories, more = {}) {
  for (const [id, repository] of Object.entries(repositories))
    await owner.put(`/v1/repositories/${id}`, { branch: "trunk", ...repository });
  const { profile } = await owner.post("/v1/installation-profiles", {
    name: `p${randomUUID().slice(0, 8)}`,
    connection_id: "fake-messages",
    runtime_kind: "scripted",
    runtime_version: "1",
    model: "claude-sonnet-5",
    models: ["claude-sonnet-5"],
    permission_mode: "default",
    deny: [],
    repository_ids: Object.keys(repositories),
    ...more,
  });
  return profile.id;
}

/** An agent with these GitHub settings. `basis` starts a session of it. */
export async function addPusher(ws, profileId, github, more = {}) {
  const team = await addTeam(ws);
  const agent = await addAgent(ws.owner, { teamId: team.id, profileId, github, ...more });
  return { ...agent, basis: { agent_release_id: agent.releaseId } };
}
