import { z } from "zod";
import { defineTool, type Tool, type ToolFamily } from "../tool";
import { attachRepository, listRepositories } from "./attach";
import { pullRequestTools } from "./pull-requests";

const push: Tool = {
  ...defineTool({
    name: "mcp__github__push",
    description:
      "Pushes the workspace's HEAD to this session's own branch, never by force. Commit first: `git push` itself reaches nothing. It may wait for a person's approval.",
    input: z.object({}),
    usesWorkspace: false,
    run(_input, { workspace: { cleanCopy }, answer: { gitCommit }, signal }) {
      if (!cleanCopy || !gitCommit) throw new Error("There is no commit to push.");
      return cleanCopy.push(gitCommit, signal);
    },
  }),
  needsCheckpoint: true,
};

/** The platform's own tools, which use the repository's credential so that the agent never holds it. */
export const repositoryTools: ToolFamily = (turn) => {
  const all = [push, ...pullRequestTools(turn), listRepositories(turn), attachRepository(turn)];
  return { all, offered: all.filter(({ name }) => turn.claim.tools.includes(name)) };
};
