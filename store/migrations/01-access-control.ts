import { SqlMigration } from "../sql-migration";

export class AccessControl1798000000001 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE workspaces (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      slug text NOT NULL UNIQUE,
      name text NOT NULL,
      agent_outsider_access text NOT NULL DEFAULT 'use',
      agent_outsider_session_visibility text NOT NULL DEFAULT 'managing_team',
      writes text NOT NULL DEFAULT 'ask',
      countdown_seconds integer NOT NULL DEFAULT 10,
      request_ttl_seconds integer NOT NULL DEFAULT 600,
      halted_at timestamptz,
      halt_reason text,
      created_at timestamptz NOT NULL DEFAULT now()
    );

    CREATE TABLE setup_tokens (
      token_hash bytea PRIMARY KEY,
      for_first_owner boolean NOT NULL,
      expires_at timestamptz NOT NULL,
      used_at timestamptz
    );

    CREATE TABLE users (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      email text NOT NULL UNIQUE,
      display_name text NOT NULL,
      password_hash text NOT NULL,
      role text NOT NULL,
      disabled_at timestamptz,
      created_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON users (workspace_id, created_at, id);

    CREATE TABLE invites (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      email text NOT NULL,
      role text NOT NULL,
      token_hash bytea NOT NULL UNIQUE,
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      expires_at timestamptz NOT NULL,
      accepted_at timestamptz,
      revoked_at timestamptz
    );
    CREATE INDEX ON invites (workspace_id, created_at);

    CREATE TABLE password_resets (
      user_id uuid PRIMARY KEY REFERENCES users,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      token_hash bytea NOT NULL UNIQUE,
      created_by uuid REFERENCES users,
      expires_at timestamptz NOT NULL
    );

    CREATE TABLE logins (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      user_id uuid NOT NULL REFERENCES users,
      token_hash bytea NOT NULL UNIQUE,
      expires_at timestamptz NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON logins (user_id);

    CREATE TABLE login_attempts (
      email text PRIMARY KEY,
      failures integer NOT NULL,
      forgotten_at timestamptz NOT NULL
    );

    CREATE TABLE api_keys (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      kind text NOT NULL,
      name text,
      agent_id uuid,
      created_by uuid NOT NULL REFERENCES users,
      secret_hash bytea NOT NULL UNIQUE,
      scopes text[] NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      expires_at timestamptz,
      revoked_at timestamptz,
      last_used_at timestamptz,
      CHECK ((kind = 'agent') = (agent_id IS NOT NULL))
    );
    CREATE INDEX ON api_keys (workspace_id, created_at, id);

    CREATE TABLE teams (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      name text NOT NULL,
      holding boolean NOT NULL DEFAULT false,
      revision integer NOT NULL DEFAULT 0,
      created_by uuid REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE UNIQUE INDEX teams_name ON teams (workspace_id, lower(name)) WHERE NOT holding;
    CREATE UNIQUE INDEX ON teams (workspace_id) WHERE holding;

    CREATE TABLE team_members (
      workspace_id uuid NOT NULL REFERENCES workspaces,
      team_id uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
      user_id uuid NOT NULL REFERENCES users,
      role text NOT NULL DEFAULT 'member',
      added_by uuid NOT NULL REFERENCES users,
      added_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (team_id, user_id)
    );
    CREATE INDEX ON team_members (user_id);

    CREATE TABLE agent_administrators (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      agent_id uuid NOT NULL,
      user_id uuid REFERENCES users,
      team_id uuid REFERENCES teams ON DELETE CASCADE,
      created_by uuid NOT NULL REFERENCES users,
      created_at timestamptz NOT NULL DEFAULT now(),
      CHECK ((user_id IS NULL) <> (team_id IS NULL)),
      UNIQUE (agent_id, user_id),
      UNIQUE (agent_id, team_id)
    );
    CREATE INDEX ON agent_administrators (user_id);
    CREATE INDEX ON agent_administrators (team_id);

    CREATE TABLE receipts (
      id uuid PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      operation text NOT NULL,
      target jsonb NOT NULL,
      session_id uuid,
      agent_id uuid,
      actor jsonb NOT NULL,
      status text NOT NULL,
      result json,
      error jsonb,
      idempotency_hash bytea UNIQUE,
      input_digest bytea,
      created_at timestamptz NOT NULL DEFAULT now(),
      updated_at timestamptz NOT NULL DEFAULT now()
    );

    -- No foreign keys: this table is written for every call, and each would lock a shared row.
    CREATE TABLE audit_entries (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      workspace_id uuid NOT NULL,
      action text NOT NULL,
      actor jsonb NOT NULL,
      session_id uuid,
      agent_id uuid,
      call_id uuid,
      detail jsonb NOT NULL,
      occurred_at timestamptz(3) NOT NULL DEFAULT now(),
      -- These three are null until the entry is sealed.
      position bigint,
      previous_hash bytea,
      hash bytea
    );
    CREATE INDEX audit_entries_unsealed ON audit_entries (id) WHERE position IS NULL;
    -- Not unique, so that a forged row is reported by verifying, and cannot stop the sealer.
    CREATE INDEX ON audit_entries (workspace_id, position) WHERE position IS NOT NULL;
    CREATE INDEX ON audit_entries (session_id, position) WHERE position IS NOT NULL;

    CREATE TABLE audit_heads (
      workspace_id uuid PRIMARY KEY,
      position bigint NOT NULL,
      hash bytea NOT NULL
    );
  `;
}
