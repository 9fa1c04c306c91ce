import { SqlMigration } from "../sql-migration";

export class TeamRules1798000000014 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE rule_revisions (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      revision integer NOT NULL,
      source text NOT NULL,
      saved_by jsonb NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (workspace_id, revision)
    );

    -- The teams that the revision in force names, by the names that it uses.
    CREATE TABLE rule_teams (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      name text NOT NULL,
      team_id uuid NOT NULL REFERENCES teams,
      rule_ids text[] NOT NULL,
      PRIMARY KEY (workspace_id, name)
    );

    -- One for each call that a limit counts. Its key is the one of its ids that the limit goes by.
    CREATE TABLE limit_entries (
      call_id uuid NOT NULL,
      rule_id text NOT NULL,
      workspace_id uuid NOT NULL,
      key uuid NOT NULL,
      keys jsonb NOT NULL,
      amount numeric NOT NULL,
      released boolean NOT NULL DEFAULT false,
      counted_at timestamptz NOT NULL,
      keep_until timestamptz NOT NULL,
      PRIMARY KEY (call_id, rule_id)
    );
    CREATE INDEX ON limit_entries (workspace_id, rule_id, key, counted_at);
    CREATE INDEX ON limit_entries (workspace_id, rule_id, key) WHERE released;
    CREATE INDEX ON limit_entries (keep_until);

    -- The totals of the entries after window_start, which is null until they have been added up.
    CREATE TABLE limit_counters (
      workspace_id uuid NOT NULL,
      rule_id text NOT NULL,
      key uuid NOT NULL,
      calls bigint NOT NULL DEFAULT 0,
      amount numeric NOT NULL DEFAULT 0,
      window_start timestamptz,
      window_end timestamptz,
      PRIMARY KEY (workspace_id, rule_id, key)
    ) WITH (fillfactor = 50);

    CREATE TABLE result_addresses (
      session_id uuid NOT NULL,
      digest bytea NOT NULL,
      tool text NOT NULL,
      PRIMARY KEY (session_id, digest)
    );

    ALTER TABLE sessions ADD started_tools text[] NOT NULL DEFAULT '{}';
    UPDATE sessions SET started_tools = used.tools FROM (
      SELECT session_id, array_agg(tool ORDER BY first_start, tool) AS tools
      FROM (
        SELECT session_id, CASE tool WHEN 'Monitor' THEN 'Bash' ELSE tool END AS tool, min(started_at) AS first_start
        FROM calls WHERE started_at IS NOT NULL GROUP BY 1, 2
      ) each_tool GROUP BY session_id
    ) used WHERE sessions.id = used.session_id;

    ALTER TABLE calls ADD rule_facts json, ADD team_rule_ids text[], ADD watched_rule_ids text[],
      ADD user_request json, ADD approvers json, ADD approver_team_ids uuid[], ADD admins_approve boolean,
      ADD escalate_at timestamptz;
    CREATE INDEX calls_escalating ON calls (escalate_at) WHERE state = 'pending' AND escalate_at IS NOT NULL;

    ALTER TABLE answers ADD places integer[];
  `;
}
