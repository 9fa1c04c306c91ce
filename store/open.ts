import { join } from "node:path";
import type { Pool, PoolConfig } from "pg";
import type { Logger } from "pino";
import { DataSource, getMetadataArgsStorage } from "typeorm";
import type { PostgresDriver } from "typeorm/driver/postgres/PostgresDriver";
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

const CONNECT_TIMEOUT_MS = 5000;
/** A replica that freezes or is cut off must not keep its locks from the others. */
const ABANDONED_TRANSACTION_MS = 30_000;

async function connectionFor({ databaseUrl, dataDir, poolSize }: StoreLocation): Promise<{
  pool: PoolConfig;
  release: () => Promise<void>;
}> {
  if (!databaseUrl) return (await import("./embedded")).openEmbedded(dataDir);
  return {
    pool: {
      connectionString: databaseUrl,
      application_name: "countersign",
      max: poolSize,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      idle_in_transaction_session_timeout: ABANDONED_TRANSACTION_MS,
    },
    release: async () => {},
  };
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
  const connection = await connectionFor(location);
  const dataSource = createDataSource(connection.pool, log);
  await dataSource.initialize().catch((error: unknown) => {
    throw location.databaseUrl ? describeFailure(location.databaseUrl, error) : error;
  });
  await migrate(dataSource);

  const pool = (dataSource.driver as PostgresDriver).master as Pool;
  const embedded = !location.databaseUrl;
  const wakeups = new Wakeups(embedded ? null : { pool, connection: connection.pool }, log);
  return new Store({ dataSource, pool, wakeups, embedded, release: connection.release });
}
