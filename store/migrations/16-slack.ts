import { SqlMigration } from "../sql-migration";

export class Slack1798000000016 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE slack_apps (
      workspace_id uuid PRIMARY KEY REFERENCES workspaces,
      app_token text NOT NULL,
      bot_token text NOT NULL,
      bot_id text NOT NULL UNIQUE,
      slack_team_id text NOT NULL,
      slack_team_name text NOT NULL,
      channels jsonb NOT NULL,
      direct_messages boolean NOT NULL,
      ready_at timestamptz NOT NULL DEFAULT now(),
      connected_until timestamptz,
      problem text,
      problem_at timestamptz
    );

    CREATE TABLE slack_messages (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES slack_apps ON DELETE CASCADE,
      call_id uuid NOT NULL,
      user_id uuid,
      channel text,
      ts text,
      shown_approvals integer,
      offers_allow boolean NOT NULL DEFAULT false,
      failures integer NOT NULL DEFAULT 0,
      next_attempt_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE UNIQUE INDEX slack_messages_recipient ON slack_messages (call_id, coalesce(user_id::text, channel));
    CREATE INDEX ON slack_messages (workspace_id, next_attempt_at);
  `;
}
