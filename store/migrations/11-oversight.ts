import { SqlMigration } from "../sql-migration";

export class Oversight1798000000011 extends SqlMigration {
  protected readonly script = `
    ALTER TABLE workspaces ADD oversight boolean NOT NULL DEFAULT false;
    ALTER TABLE sessions ADD overseen boolean NOT NULL DEFAULT false;
  `;
}
