import { createReadStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { SANDBOX_FIX } from "../../sandbox/bubblewrap";
import { outputOf } from "../../sandbox/process";
import { hostGit } from "../../workspace/host-git";
import { cloneBare } from "../../workspace/remote";
import { defineTool, failure, success, type Tool, type TurnContext } from "../tool";

const FOLDER = "attached-repositories";
const UNPACK_TIMEOUT_MS = 5 * 60 * 1000;
// The ignore file keeps one repository's files out of another's commits.
const UNPACK = `mkdir -p "$1/$2" && echo '*' > "$1/.gitignore" && tar -x --no-same-owner -f - -C "$1/$2"`;

export function listRepositories({ claim, workspace }: TurnContext): Tool {
  const own = claim.repository;
  const listed = {
    own: own && { id: own.id, branch: own.branch, push_branch: workspace.cleanCopy?.sessionBranch },
    attachable: claim.attachable_repositories.map(({ id, branch }) => ({ id, branch })),
  };
  return defineTool({
    name: "mcp__github__list_repositories",
    description: "Lists the session's own repository, and those that it may attach for reading.",
    input: z.object({}),
    usesWorkspace: false,
    run: () => success(JSON.stringify(listed)),
  });
}

export function attachRepository({ claim, host }: TurnContext): Tool {
  return defineTool({
    name: "mcp__github__attach_repository",
    description: `Copies the files of a granted repository into ${FOLDER}/ID in the workspace, for reading.`,
    input: z.object({ repository_id: z.string() }),
    usesWorkspace: true,
    async run({ repository_id }, { workspace, signal }) {
      const repository = claim.attachable_repositories.find(({ id }) => id === repository_id);
      if (!repository) return failure(`The repository ${repository_id} is no longer registered.`);
      if (workspace.isolation === "none")
        return failure(`Not run: attaching needs a sandbox, and this worker has none. ${SANDBOX_FIX}`);

      const cwd = await mkdtemp(join(host.workspacesDir, claim.session_id, "attaching-"));
      try {
        await cloneBare(repository, host, cwd, signal);
        await hostGit(["--git-dir=.", "archive", "--output=files.tar", "HEAD"], { cwd, signal });
        // It is unpacked where the agent's commands run, since the agent may have put symlinks in its way.
        const options = {
          input: createReadStream(join(cwd, "files.tar")),
          timeoutMs: UNPACK_TIMEOUT_MS,
          signal,
        };
        outputOf(await workspace.run(["sh", "-c", UNPACK, "attach", FOLDER, repository.id], options));
      } finally {
        await rm(cwd, { recursive: true, force: true });
      }
      return success(`The files of ${repository.id} are in ${FOLDER}/${repository.id}.`);
    },
  });
}
