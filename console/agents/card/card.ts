import { graphql, type ResultOf, type Schema } from "../../api/graphql";

export const CardFields = graphql(`
  fragment CardFields on Card {
    model
    capabilities {
      tools
      mcp {
        server
      }
      forbidden
      credentialRefs
      toolPolicy {
        default {
          builtin
          mcp
        }
        perTool
      }
    }
  }
`);

export type Card = ResultOf<typeof CardFields>;
export type Permission = Schema<"Permission">;

/** A card as its editor holds it. */
export interface CardValues {
  model: string;
  tools: string[] | null;
  servers: string[] | null;
  forbidden: string[];
  credentialRefs: string[];
  builtin: Permission;
  other: Permission;
  perTool: [tool: string, permission: Permission][];
}

export function valuesOf({ model, capabilities }: Card): CardValues {
  const { tools, mcp, forbidden, credentialRefs, toolPolicy } = capabilities;
  return {
    model,
    tools,
    servers: mcp && mcp.map(({ server }) => server),
    forbidden,
    credentialRefs,
    builtin: toolPolicy.default.builtin,
    other: toolPolicy.default.mcp,
    perTool: Object.entries(toolPolicy.perTool).map(([tool, permission]) => [
      tool,
      String(permission).toUpperCase() as Permission,
    ]),
  };
}

export function cardOf({ model, servers, builtin, other, perTool, ...lists }: CardValues): Card {
  return {
    model,
    capabilities: {
      ...lists,
      mcp: servers && servers.map((server) => ({ server })),
      toolPolicy: {
        default: { builtin, mcp: other },
        perTool: Object.fromEntries(perTool.map(([tool, permission]) => [tool, permission.toLowerCase()])),
      },
    },
  };
}
