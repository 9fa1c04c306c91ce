import { SqlMigration } from "../sql-migration";

export class ToolSpellings1798000000008 extends SqlMigration {
  protected readonly script = `
    CREATE INDEX declared_tools_by_letters
      ON declared_tools (workspace_id, regexp_replace(name, '[^A-Za-z0-9]', '', 'g'));
  `;
}
