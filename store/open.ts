import { join } from "node:path";
import type { Pool, PoolConfig } from "pg";
import type { Logger } from "pino";
import { DataSource, getMetadataArgsStorage } from "typeorm";
import type { PostgresDriver } from "typeorm/driver/postgres/PostgresDriver";
import { Connections } from "./connections";
import { migrate } from "./migrate";
import { SnakeCaseColumns } from "./naming";
import { Store } from "./store";
import { Wakeups } from "./wakeups";

export interface StoreLocation {
  /** Selects PostgreSQL. Without it the database is embedded in `dataDir`. */
  databaseUrl?: string | undefined;
  dataDir: string;
  poolSize?: number;
}

export interface Database {
  config: PoolConfig;
  /** Called once the database is migrated. */
  watch?: (pool: Pool) => void;
  /** `goodbye` ends every connection in good order. */
  closeWith: (goodbye: () => Promise<void>) => Promise<void>;
}

async function databaseAt({ databaseUrl, dataDir, poolSize }: StoreLocation, log: Logger): Promise<Database> {
  return databaseUrl
    ? new Connections(databaseUrl, poolSize, log)
    : (await import("./embedded")).openEmbedded(dataDir, log);
}

function describeFailure(databaseUrl: string, error: unknown): Error {
  const { host, pathname } = new URL(databaseUrl);
  const { message, code } = error as NodeJS.ErrnoException;
  return new Error(
    `Cannot reach the database at ${host}${pathname}: ${message || code}. Check DATABASE_URL.`,
  );
}

/** It has every entity that has been imported so far. */
export function createDataSource(pool: PoolConfig, log: Logger): DataSource {
  return new DataSource({
    type: "postgres",
    extra: { ...pool, pipeline: true },
    installExtensions: false,
    namingStrategy: new SnakeCaseColumns(),
    entities: getMetadataArgsStorage().tables.map(({ target }) => target),
    migrations: [join(__dirname, "migrations", "*.js")],
    poolErrorHandler: (err: unknown) => log.warn({ err }, "lost an idle database connection"),
  });
}

/** Opens and migrates the database. */
export async function openStore(location: StoreLocation, log: Logger): Promise<Store> {
  const database = await databaseAt(location, log);
  const dataSource = createDataSource(database.config, log);
  await dataSource.initialize().catch((error: unknown) => {
    throw location.databaseUrl ? describeFailure(location.databaseUrl, error) : error;
  });
  await migrate(dataSource);

  const pool = (dataSource.driver as PostgresDriver).master as Pool;
  database.watch?.(pool);
  const embedded = !location.databaseUrl;
  const wakeups = new Wakeups(embedded ? null : { pool, connection: database.config }, log);
  return new Store({ dataSource, pool, wakeups, embedded, database });
}
