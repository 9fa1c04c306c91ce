// Declared tools, MCP servers and repositories are each a table of named rows that owners and admins keep.
import { notFound, type RequestContext, Scoped, WorkspaceRole } from "../../schema";
import { join, raw, sql, type Transaction } from "../../store";
import { type MutationInput, write, type Written } from "../access-control";
import { digestOf } from "./digest";
import { changedMeanwhile } from "./refusals";

export interface Registry {
  table: string;
  /** The column that names a row within its workspace. */
  key: string;
  /** What receipts call a row. */
  kind: "tool" | "mcp_server" | "repository";
}

export function ReadsRegistry(): MethodDecorator {
  return (...member) => {
    Scoped("sessions:read", "workspace:manage")(...member);
    WorkspaceRole("member")(...member);
  };
}

export function ChangesRegistry(): MethodDecorator {
  return (...member) => {
    Scoped("workspace:manage")(...member);
    WorkspaceRole("admin")(...member);
  };
}

export type Columns = Record<string, string | number | null>;

export const REVISION = "Differs after any change. A save sends it as `expectedRevision`.";
export const EXPECTED_REVISION =
  "Refuses the save unless the entry still has this `revision` or, given null, does not exist.";

export function revisionOf(columns: Columns): string {
  return digestOf(columns).slice(0, 16);
}

interface Entry {
  name: string;
  columns: Columns;
  expectedRevision?: string | null;
}

async function assertUnchanged(
  tx: Transaction,
  { table, key }: Registry,
  workspaceId: string,
  entry: Entry,
): Promise<void> {
  if (entry.expectedRevision === undefined) return;
  const stored = await tx.first<{ columns: Columns }>(sql`
    SELECT to_jsonb(stored) AS columns FROM (SELECT ${raw(Object.keys(entry.columns).join())} FROM ${raw(table)}
      WHERE workspace_id = ${workspaceId} AND ${raw(key)} = ${entry.name}) stored`);
  const revision = stored ? revisionOf(stored.columns) : null;
  if (revision !== entry.expectedRevision) throw changedMeanwhile(entry.name, { revision });
}

/** Adds or replaces a row. Gives false if it was just so already. */
export async function putRow(
  tx: Transaction,
  registry: Registry,
  workspaceId: string,
  entry: Entry,
): Promise<boolean> {
  await assertUnchanged(tx, registry, workspaceId, entry);
  const { table, key } = registry;
  const { name, columns } = entry;
  const names = Object.keys(columns);
  const of = (row: string): string => names.map((column) => `${row}.${column}`).join();
  const changed = await tx.first(sql`
    INSERT INTO ${raw(table)} AS stored (workspace_id, ${raw(key)}, ${raw(names.join())})
    VALUES (${workspaceId}, ${name}, ${join(Object.values(columns))})
    ON CONFLICT (workspace_id, ${raw(key)}) DO UPDATE SET (${raw(names.join())}) = (${raw(of("excluded"))})
    WHERE (${raw(of("stored"))}) IS DISTINCT FROM (${raw(of("excluded"))}) RETURNING true`);
  return changed !== undefined;
}

export function putEntry(
  ctx: RequestContext,
  registry: Registry,
  input: MutationInput & Pick<Entry, "expectedRevision">,
  name: string,
  columns: Columns,
): Promise<Written> {
  const change = {
    operation: `put_${registry.kind}`,
    target: { kind: registry.kind, id: name },
    input,
    detail: columns,
  } as const;
  return write(ctx, change, async (tx, receipt) => {
    const entry = { name, columns, expectedRevision: input.expectedRevision };
    receipt.unchanged = !(await putRow(tx, registry, ctx.caller.workspaceId, entry));
    return {};
  });
}

/** `alsoDelete` removes what hangs on the entry, and says whether there was any. */
export function deleteEntry(
  ctx: RequestContext,
  { table, key, kind }: Registry,
  input: MutationInput,
  name: string,
  alsoDelete?: (tx: Transaction) => Promise<boolean>,
): Promise<Written> {
  return write(
    ctx,
    { operation: `delete_${kind}`, target: { kind, id: name }, input, detail: {} },
    async (tx) => {
      const deleted = await tx.first(
        sql`DELETE FROM ${raw(table)} WHERE workspace_id = ${ctx.caller.workspaceId} AND ${raw(key)} = ${name} RETURNING true`,
      );
      const deletedMore = await alsoDelete?.(tx);
      if (!deleted && !deletedMore) throw notFound(kind.replace("mcp_", "MCP "));
      return {};
    },
  );
}
