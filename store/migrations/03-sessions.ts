import { SqlMigration } from "../sql-migration";

export class Sessions1798000000003 extends SqlMigration {
  protected readonly script = `
    -- Every event updates its session's row, so no index covers the columns that an event changes.
    CREATE TABLE sessions (
      id uuid PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      kind text NOT NULL,
      title text NOT NULL,
      channel text NOT NULL,
      external_id text,
      created_by_user_id uuid REFERENCES users,
      created_by_key_id uuid REFERENCES api_keys,
      agent_id uuid REFERENCES agents,
      release_id text REFERENCES releases,
      release_version_no integer,
      release_label text,
      profile_id text NOT NULL,
      base_profile_id text,
      runtime_kind text NOT NULL,
      runtime_version text NOT NULL,
      model text NOT NULL,
      permission_mode text NOT NULL,
      repository_id text,
      terms jsonb NOT NULL,
      request_ttl_seconds integer,
      isolation text,
      admission_state text NOT NULL DEFAULT 'active',
      activity text NOT NULL,
      open_requests integer NOT NULL DEFAULT 0,
      status text NOT NULL GENERATED ALWAYS AS (
        CASE WHEN open_requests > 0 THEN 'needs_input' ELSE activity END
      ) STORED,
      revision integer NOT NULL DEFAULT 0,
      share_scope text NOT NULL,
      share_user_ids uuid[] NOT NULL DEFAULT '{}',
      share_team_ids uuid[] NOT NULL DEFAULT '{}',
      share_revision integer NOT NULL DEFAULT 0,
      share_updated_by uuid REFERENCES users,
      share_updated_at timestamptz,
      current_turn_id integer,
      checkpoint text,
      checkpoint_revision integer,
      last_event_number integer NOT NULL DEFAULT 0,
      last_event_at timestamptz,
      created_at timestamptz NOT NULL DEFAULT now(),
      updated_at timestamptz NOT NULL DEFAULT now()
    ) WITH (fillfactor = 80);
    CREATE INDEX ON sessions (workspace_id, created_at, id);
    CREATE INDEX ON sessions (agent_id, created_at, id);
    CREATE UNIQUE INDEX sessions_open_attached
      ON sessions (coalesce(created_by_user_id, created_by_key_id), external_id)
      WHERE kind = 'attached' AND admission_state IN ('active', 'paused');

    CREATE TABLE gate_tokens (
      token_hash bytea PRIMARY KEY,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      session_id uuid NOT NULL REFERENCES sessions,
      login_id uuid REFERENCES logins ON DELETE CASCADE,
      key_id uuid REFERENCES api_keys
    );
    CREATE INDEX ON gate_tokens (login_id) WHERE login_id IS NOT NULL;

    CREATE TABLE turns (
      session_id uuid NOT NULL REFERENCES sessions,
      id integer NOT NULL,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      state text NOT NULL DEFAULT 'queued',
      message text NOT NULL,
      channel text NOT NULL,
      sent_by_user_id uuid REFERENCES users,
      sent_by_key_id uuid REFERENCES api_keys,
      receipt_id uuid NOT NULL,
      attempts integer NOT NULL DEFAULT 0,
      lease_hash bytea UNIQUE,
      lease_expires_at timestamptz,
      interrupted boolean NOT NULL DEFAULT false,
      interrupt_receipt_ids uuid[] NOT NULL DEFAULT '{}',
      terminal_reason text,
      result_text json,
      input_tokens integer NOT NULL DEFAULT 0,
      output_tokens integer NOT NULL DEFAULT 0,
      cost_usd numeric,
      created_at timestamptz NOT NULL DEFAULT now(),
      started_at timestamptz,
      ended_at timestamptz,
      PRIMARY KEY (session_id, id)
    );
    CREATE INDEX turns_unfinished ON turns (created_at) WHERE state IN ('queued', 'running');

    -- What an agent wrote is json and not jsonb, which would refuse a NUL and reorder keys.
    CREATE TABLE events (
      session_id uuid NOT NULL,
      number integer NOT NULL,
      workspace_id uuid NOT NULL,
      turn_id integer,
      attempt_number integer,
      type text NOT NULL,
      key text,
      data json NOT NULL,
      data_bytes integer NOT NULL,
      occurred_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (session_id, number)
    );
  `;
}
