import { SqlMigration } from "../sql-migration";

export class SmallerAuditLog1798000000022 extends SqlMigration {
  // Only the sealer finds a row by its id, and it has `audit_entries_unsealed`. Sealed rows are found by position.
  protected readonly script = `ALTER TABLE audit_entries DROP CONSTRAINT audit_entries_pkey`;
}
