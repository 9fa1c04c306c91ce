import { SqlMigration } from "../sql-migration";

export class Notices1798000000005 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE receivers (
      id uuid PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      kind text NOT NULL,
      name text NOT NULL,
      team_id uuid REFERENCES teams ON DELETE CASCADE,
      login_id uuid UNIQUE REFERENCES logins ON DELETE CASCADE,
      url text NOT NULL,
      secret text,
      public_key text,
      ready_at timestamptz NOT NULL DEFAULT now(),
      created_at timestamptz NOT NULL DEFAULT now(),
      CHECK ((kind = 'web_push') = (login_id IS NOT NULL))
    );
    CREATE INDEX ON receivers (workspace_id, created_at, id);

    CREATE TABLE notices (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL,
      receiver_id uuid NOT NULL REFERENCES receivers ON DELETE CASCADE,
      event text NOT NULL,
      call_id uuid,
      outcome text,
      state text NOT NULL DEFAULT 'pending',
      attempts integer NOT NULL DEFAULT 0,
      response_status integer,
      problem text,
      created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
      last_attempt_at timestamptz,
      next_attempt_at timestamptz DEFAULT now(),
      CHECK ((state = 'pending') = (next_attempt_at IS NOT NULL))
    );
    CREATE INDEX ON notices (workspace_id, created_at, id);
    CREATE INDEX ON notices (receiver_id, created_at, id);
    CREATE INDEX ON notices (call_id);
    CREATE INDEX notices_pending ON notices (receiver_id, next_attempt_at) WHERE state = 'pending';

    CREATE TABLE vapid_keys (
      workspace_id uuid PRIMARY KEY REFERENCES workspaces,
      public_key text NOT NULL,
      private_key text NOT NULL
    );
  `;
}
