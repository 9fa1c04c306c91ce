import { SqlMigration } from "../sql-migration";

export class CredentialLimits1798000000012 extends SqlMigration {
  // The teams have no foreign key: deleting the last one must leave the name shut, and not open it to all.
  protected readonly script = `
    CREATE TABLE credential_limits (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      credential_ref text NOT NULL,
      team_ids uuid[] NOT NULL,
      PRIMARY KEY (workspace_id, credential_ref)
    );
  `;
}
