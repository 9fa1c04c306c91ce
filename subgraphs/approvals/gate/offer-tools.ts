import { isOffered, type WritePolicy } from "../../../policy";
import type { RequestContext } from "../../../schema";
import { sql } from "../../../store";
import { type Declaration, declarationsLike, recordSeenTools } from "../../agents";
import { changeSession } from "../../sessions";
import { declaredFacts, rulesFor } from "../calls/facts";
import type { OfferToolsInput } from "./inputs";

/** Notes what an MCP server lists, and gives the names of those tools that the model should be told of. */
export function offerTools(ctx: RequestContext, { server, tools }: OfferToolsInput): Promise<string[]> {
  const { runner } = ctx;
  const fullNames = tools.map(({ name }) => `mcp__${server}__${name}`);
  return ctx.store.queuedTransaction(runner.sessionId, (tx) =>
    changeSession(tx, runner, async ({ row }) => {
      recordSeenTools(tx, row.workspaceId, server, tools);
      const listed = await tx.rows<{
        fullName: string;
        writes: WritePolicy;
        declarations: Declaration[];
      }>(sql`
        SELECT full_name, writes, ${declarationsLike(sql`workspaces.id`, sql`full_name`)} AS declarations
        FROM workspaces CROSS JOIN unnest(${fullNames}::text[]) AS full_name
        WHERE workspaces.id = ${row.workspaceId}`);
      const offered = new Set(
        listed
          .filter(({ fullName, writes, declarations }) =>
            isOffered(
              fullName,
              rulesFor(row, { ...declaredFacts(fullName, declarations), writes, stop: null }),
            ),
          )
          .map(({ fullName }) => fullName),
      );
      return tools.filter((_, index) => offered.has(fullNames[index] ?? "")).map(({ name }) => name);
    }),
  );
}
