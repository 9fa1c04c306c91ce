import { SqlMigration } from "../sql-migration";

/** Does to the agent keys of people who are disabled already what disabling now does. */
export class Leavers1798000000007 extends SqlMigration {
  protected readonly script = `
    UPDATE api_keys SET revoked_at = now() WHERE revoked_at IS NULL AND scopes = '{sessions:approve}'
      AND created_by IN (SELECT id FROM users WHERE disabled_at IS NOT NULL);
    UPDATE api_keys SET scopes = array_remove(scopes, 'sessions:approve') WHERE revoked_at IS NULL
      AND created_by IN (SELECT id FROM users WHERE disabled_at IS NOT NULL);

    CREATE INDEX ON gate_tokens (session_id);
  `;
}
