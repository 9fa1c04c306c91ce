import { Field, listLoader, ObjectType, OPTIONAL } from "../../../schema";
import { json, sql, type Transaction } from "../../../store";
import { serverName, toolName } from "../checks";
import { Operation } from "../tools/declared-tool";
import { suggestOperation } from "./suggest-operation";

// Any running agent can report tools, so what is kept of them has a bound.
const MAX_DESCRIPTION_LENGTH = 1000;
const MAX_PER_WORKSPACE = 5000;

@ObjectType(
  "A tool that a worker or proxy saw on an MCP server. All here is that server's word, and is never trusted.",
)
export class SeenTool {
  server!: string;

  @Field(() => String, "Its name on the server.")
  name!: string;

  @Field(() => String, "The name by which it is called and declared: `mcp__SERVER__TOOL`.")
  fullName!: string;

  @Field(() => String, `What the server says of it, cut to ${MAX_DESCRIPTION_LENGTH} characters.`, OPTIONAL)
  description!: string | null;

  @Field(
    () => Operation,
    "What its annotations and name suggest. It has no effect until the tool is declared.",
  )
  suggestedOperation!: Operation;
}

export const loadSeenTools = listLoader<SeenTool>(
  "server",
  (servers, { caller }) => sql`SELECT *, 'mcp__' || server || '__' || name AS full_name FROM seen_tools
    WHERE workspace_id = ${caller.workspaceId} AND server = ANY(${servers}) ORDER BY name`,
  "text",
);

export interface ReportedTool {
  name: string;
  description?: string | null;
  annotations?: object | null;
}

/** Without what PostgreSQL cannot store: NUL, and half of a surrogate pair. */
function storable(description: string): string {
  return description
    .slice(0, MAX_DESCRIPTION_LENGTH)
    .replaceAll("\0", "")
    .replace(/\p{Cs}/gu, "");
}

/** Keeps what a server offers, as suggestions. A tool whose name could not be declared is passed over. */
export function recordSeenTools(
  tx: Transaction,
  workspaceId: string,
  server: string,
  tools: ReportedTool[],
): void {
  if (serverName.safeParse(server).data !== server) return;
  const seen = tools
    .filter(({ name }) => toolName.safeParse(name).data === name)
    .map(({ name, description, annotations }) => ({
      name,
      description: description ? storable(description) : null,
      operation: suggestOperation(name, annotations ?? {}),
    }));
  // In the order of their names, so that two reports at once cannot wait for each other's rows.
  tx.enqueue(sql`
    INSERT INTO seen_tools AS stored (workspace_id, server, name, description, suggested_operation)
    SELECT DISTINCT ON (name) ${workspaceId}::uuid, ${server}::text, name, description, operation
    FROM jsonb_to_recordset(${json(seen)}) AS tool (name text, description text, operation text) ORDER BY name
    LIMIT greatest(0, ${MAX_PER_WORKSPACE} - (SELECT count(*) FROM seen_tools
      WHERE workspace_id = ${workspaceId} AND NOT (server = ${server} AND name = ANY(${seen.map(({ name }) => name)}))))
    ON CONFLICT (workspace_id, server, name) DO UPDATE
    SET description = excluded.description, suggested_operation = excluded.suggested_operation
    WHERE (stored.description, stored.suggested_operation) IS DISTINCT FROM (excluded.description, excluded.suggested_operation)`);
}

export async function forgetSeenTools(
  tx: Transaction,
  workspaceId: string,
  server: string,
): Promise<boolean> {
  const forgotten = await tx.first(
    sql`DELETE FROM seen_tools WHERE workspace_id = ${workspaceId} AND server = ${server} RETURNING true`,
  );
  return forgotten !== undefined;
}
