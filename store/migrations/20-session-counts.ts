import { SqlMigration } from "../sql-migration";

export class SessionCounts1798000000020 extends SqlMigration {
  // With `sessions_overseen`, one for each way to see a session.
  protected readonly script = `
    CREATE INDEX ON sessions (created_by_user_id);
    CREATE INDEX ON sessions USING gin (share_user_ids) WHERE share_scope = 'people';
    CREATE INDEX ON sessions USING gin (share_team_ids) WHERE share_scope = 'team';
    CREATE INDEX ON sessions (workspace_id, agent_id) WHERE share_scope = 'workspace';
  `;
}
