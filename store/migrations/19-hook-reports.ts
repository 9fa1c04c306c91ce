import { SqlMigration } from "../sql-migration";

export class HookReports1798000000019 extends SqlMigration {
  // A version that the hook could not tell is empty.
  protected readonly script = `
    CREATE TABLE hook_reports (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      user_id uuid NOT NULL REFERENCES users,
      program text NOT NULL,
      version text NOT NULL,
      reported_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (user_id, program, version)
    );
  `;
}
