import { SqlMigration } from "../sql-migration";

export class SmallerAuditLog1798000000022 extends SqlMigration {
  // Only the sealer finds a row by its id, and it has `audit_entries_unsealed`. Sealed rows are found by position.
  // Without a replica identity, no row could be sealed once the table is published for logical replication.
  protected readonly script = `ALTER TABLE audit_entries DROP CONSTRAINT audit_entries_pkey, REPLICA IDENTITY FULL`;
}
