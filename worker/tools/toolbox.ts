import { builtinTools } from "./builtin";
import { mcpTools } from "./mcp";
import { repositoryTools } from "./repositories";
import { joinToolboxes, type Toolbox, type ToolFamily, type TurnContext } from "./tool";

const families: ToolFamily[] = [builtinTools, repositoryTools, mcpTools];

export async function openToolbox(turn: TurnContext): Promise<Toolbox> {
  return joinToolboxes(await Promise.all(families.map(async (family) => family(turn))));
}
