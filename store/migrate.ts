import { MigrationExecutor, type DataSource } from "typeorm";

const MIGRATION_LOCK = 7_263_001;

/** Brings the database up to this version. Replicas that start together take turns. */
export async function migrate(dataSource: DataSource): Promise<void> {
  await dataSource.transaction(async ({ queryRunner }) => {
    await queryRunner?.query("SET LOCAL lock_timeout = 0");
    await queryRunner?.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
    const executor = new MigrationExecutor(dataSource, queryRunner);
    await executor.executePendingMigrations();

    const known = dataSource.migrations.map((migration) => migration.constructor.name);
    const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.includes(name));
    if (unknown) {
      throw new Error(
        `A newer Countersign has changed this database (${unknown.name}). Run that version or a later one.`,
      );
    }
  });
}
