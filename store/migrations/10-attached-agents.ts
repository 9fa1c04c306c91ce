import { SqlMigration } from "../sql-migration";

export class AttachedAgents1798000000010 extends SqlMigration {
  protected readonly script = `
    ALTER TABLE profiles ADD attached jsonb NOT NULL
      DEFAULT '{"confine": false, "hostPorts": [], "variables": [], "terminalAnswers": false, "watch": false}';

    ALTER TABLE calls ADD confined boolean, ADD would_ask boolean NOT NULL DEFAULT false,
      ADD in_terminal boolean NOT NULL DEFAULT false;
  `;
}
