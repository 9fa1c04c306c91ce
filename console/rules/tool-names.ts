import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";

const ToolNames = graphql(`
  query ToolNames {
    declaredTools {
      name
    }
  }
`);

const BUILT_IN = ["Bash", "Read", "Edit", "Write", "WebFetch"];

/** Names to offer. Any other can be typed. */
export function useToolNames(): string[] {
  const declared = useGraph(ToolNames, {}).data?.declaredTools ?? [];
  return [...new Set([...BUILT_IN, ...declared.map(({ name }) => name)])];
}
