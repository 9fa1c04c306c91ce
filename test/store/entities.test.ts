import pino from "pino";
import "../../gateway/subgraphs";
import { createDataSource } from "../../store/open";
import { atEnd, onPostgres, sharedServer } from "../support";

const COLUMNS = `
  SELECT attname AS name, format_type(atttypid, NULL) AS type, NOT attnotnull AS nullable,
    EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY(indkey)) AS primary
  FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`;

onPostgres("the migrated schema", () => {
  test("has each entity's columns, with their types, nullability and primary key", async () => {
    const server = sharedServer();
    const dataSource = createDataSource({ connectionString: server.databaseUrl }, pino({ level: "silent" }));
    await dataSource.initialize();
    atEnd(() => dataSource.destroy());

    const declared = {};
    const stored = {};
    for (const { tableName, columns } of dataSource.entityMetadatas) {
      declared[tableName] = columns.map((column) => ({
        name: column.databaseName,
        type: dataSource.driver.normalizeType(column) + (column.isArray ? "[]" : ""),
        nullable: column.isNullable,
        primary: column.isPrimary,
      }));
      const found = await server.sql(COLUMNS, [tableName]);
      stored[tableName] = columns.map(({ databaseName }) => found.find(({ name }) => name === databaseName));
    }
    expect(declared).toHaveProperty("users");
    expect(declared).toEqual(stored);
  });

  // Once a table is published for logical replication, PostgreSQL refuses to update or delete rows without one.
  test("gives every table a replica identity", async () => {
    const lacking = await sharedServer().sql(`
      SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
        AND relreplident = 'd' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)`);
    expect(lacking).toEqual([]);
  });
});
