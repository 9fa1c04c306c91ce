import { SqlMigration } from "../sql-migration";

export class McpEndpoint1798000000018 extends SqlMigration {
  // No foreign keys: these rows are short-lived, and writing one must not wait for its session's lock.
  protected readonly script = `
    ALTER TABLE sessions ADD COLUMN ended_idle boolean NOT NULL DEFAULT false;

    CREATE TABLE mcp_connections (
      id uuid PRIMARY KEY,
      owner text NOT NULL,
      session_id uuid NOT NULL,
      handshake text NOT NULL,
      used_at timestamptz NOT NULL DEFAULT now()
    );

    CREATE TABLE mcp_open_calls (
      call_id uuid PRIMARY KEY,
      session_id uuid NOT NULL,
      digest bytea NOT NULL,
      state text NOT NULL CHECK (state IN ('open', 'cancelled', 'answered')),
      request_name text,
      sealed_request bytea,
      used_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON mcp_open_calls (session_id, digest);

    CREATE TABLE mcp_rounds (
      call_id uuid PRIMARY KEY,
      session_id uuid NOT NULL,
      digest bytea NOT NULL,
      attempt text NOT NULL,
      used_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON mcp_rounds (session_id, digest);
  `;
}
