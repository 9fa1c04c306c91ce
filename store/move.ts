import { existsSync, writeFileSync } from "node:fs";
import type { Logger } from "pino";
import sql, { join, raw } from "sql-template-tag";
import { embeddedFolder, movedMarker } from "./data-folder";
import { openStore } from "./open";
import type { Transaction } from "./transaction";

const ROWS_PER_BATCH = 100;

/** Names are quoted for use in SQL. */
interface Table {
  name: string;
  columns: { name: string; type: string; sequence: string | null }[];
  references: string[];
}

function readTables(tx: Transaction): Promise<Table[]> {
  return tx.rows(sql`
    SELECT oid::regclass::text AS name,
      (SELECT json_agg(json_build_object('name', quote_ident(attname), 'type', format_type(atttypid, atttypmod),
          'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)))
        FROM pg_attribute WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns,
      ARRAY(SELECT confrelid::regclass::text FROM pg_constraint
        WHERE conrelid = pg_class.oid AND contype = 'f' AND confrelid <> conrelid) AS "references"
    FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> 'migrations'`);
}

/** Each table comes after those that it refers to. */
function inInsertOrder(tables: Table[]): Table[] {
  if (tables.length === 0) return [];
  const isFree = ({ references }: Table): boolean => !tables.some(({ name }) => references.includes(name));
  if (!tables.some(isFree)) throw new Error("The tables refer to each other in a circle.");
  return [...tables.filter(isFree), ...inInsertOrder(tables.filter((table) => !isFree(table)))];
}

/** Values travel in PostgreSQL's own text form, which keeps every microsecond and every byte of JSON. */
async function copyTable({ name, columns }: Table, from: Transaction, to: Transaction): Promise<number> {
  const names = columns.map((column) => column.name).join();
  const asText = columns.map((column) => `${column.name}::text`).join();
  const asTyped = columns.map((column) => `${column.name}::${column.type}`).join();
  await from.rows(raw(`DECLARE source CURSOR FOR SELECT ARRAY[${asText}] AS cells FROM ${name}`));
  let count = 0;
  for (;;) {
    const rows = await from.rows<{ cells: unknown[] }>(raw(`FETCH ${ROWS_PER_BATCH} FROM source`));
    if (rows.length === 0) break;
    const arrays = columns.map((_, place) => sql`${rows.map(({ cells }) => cells[place])}::text[]`);
    await to.rows(sql`INSERT INTO ${raw(name)} (${raw(names)}) OVERRIDING SYSTEM VALUE
      SELECT ${raw(asTyped)} FROM unnest(${join(arrays)}) AS batch (${raw(names)})`);
    count += rows.length;
  }
  await from.rows(sql`CLOSE source`);
  for (const column of columns.filter(({ sequence }) => sequence)) {
    to.enqueue(sql`SELECT setval(${column.sequence}, max(${raw(column.name)})) FROM ${raw(name)}`);
  }
  return count;
}

async function copyAll(from: Transaction, to: Transaction): Promise<number> {
  const tables = inInsertOrder(await readTables(from));
  to.enqueue(sql`LOCK TABLE workspaces`);
  if (await to.first(sql`SELECT FROM workspaces LIMIT 1`)) {
    throw new Error("The database at DATABASE_URL has a workspace already. Give an empty one.");
  }
  let count = 0;
  for (const table of tables) count += await copyTable(table, from, to);
  return count;
}

/** Copies the embedded database to PostgreSQL, whole or not at all, and returns the number of rows. */
export async function moveToPostgres(dataDir: string, databaseUrl: string, log: Logger): Promise<number> {
  if (!existsSync(embeddedFolder(dataDir))) throw new Error(`There is no embedded database in ${dataDir}.`);
  const source = await openStore({ dataDir }, log);
  try {
    const target = await openStore({ dataDir, databaseUrl }, log);
    const count = await target
      .transaction((to) => source.transaction((from) => copyAll(from, to)))
      .finally(() => target.close());
    writeFileSync(movedMarker(dataDir), "Delete this file to use the embedded database again, as it was.\n");
    return count;
  } finally {
    await source.close();
  }
}
