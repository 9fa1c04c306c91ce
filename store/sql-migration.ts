import type { MigrationInterface, QueryRunner } from "typeorm";

/** A migration that is one SQL script. TypeORM orders migrations by the time that ends the class's name. */
export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly script: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.script);
  }

  down(): Promise<void> {
    return Promise.reject(new Error("Migrations only go forward. To go back, restore a backup."));
  }
}
