import { askUserQuestion } from "./ask-user-question";
import { bash } from "./bash";
import { edit, read, write } from "./files";
import { notebookEdit } from "./notebook-edit";
import { glob, grep } from "./search";
import { failure, type Tool, type ToolFamily } from "./tool";

/** The worker sits inside the operator's network, so it fetches nothing on an agent's word. */
function webTool(name: string): Tool {
  const description = `${name} does not work in a hosted session, which has no network. An administrator can register an MCP server that reaches the web.`;
  return {
    name,
    description,
    inputSchema: { type: "object" },
    usesWorkspace: false,
    run: async () => failure(description),
  };
}

const all = [
  read,
  edit,
  write,
  glob,
  grep,
  notebookEdit,
  bash,
  askUserQuestion,
  webTool("WebFetch"),
  webTool("WebSearch"),
];

export const builtinTools: ToolFamily = ({ claim }) => ({
  all,
  offered: all.filter(({ name }) => claim.tools.includes(name)),
});
