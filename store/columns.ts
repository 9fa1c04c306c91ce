import { raw, type Sql } from "sql-template-tag";
import { getMetadataArgsStorage } from "typeorm";
import { snakeCase } from "typeorm/util/StringUtils";

/** An entity's table, and the SQL type of each of its properties. */
export function describeEntity(entity: new () => unknown): { table: string; types: Record<string, string> } {
  const storage = getMetadataArgsStorage();
  const types = storage
    .filterColumns(entity)
    .map(
      ({ propertyName, options }) =>
        [propertyName, `${String(options.type)}${options.array ? "[]" : ""}`] as const,
    );
  return { table: String(storage.filterTables(entity)[0]?.name), types: Object.fromEntries(types) };
}

/** For a SELECT of all of an entity's columns but some. */
export function columnsOf<Entity>(entity: new () => Entity, except: readonly (keyof Entity)[]): Sql {
  const { table, types } = describeEntity(entity);
  const names = Object.keys(types).filter((name) => !except.includes(name as keyof Entity));
  return raw(names.map((name) => `${table}.${snakeCase(name)}`).join());
}
