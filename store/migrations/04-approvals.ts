import { SqlMigration } from "../sql-migration";

export class Approvals1798000000004 extends SqlMigration {
  protected readonly script = `
    CREATE TABLE calls (
      id uuid PRIMARY KEY,
      workspace_id uuid NOT NULL,
      session_id uuid NOT NULL,
      turn_id integer,
      attempt_number integer,
      tool_use_id text NOT NULL,
      kind text NOT NULL,
      tool text NOT NULL,
      input json NOT NULL,
      input_salt text NOT NULL,
      input_digest text NOT NULL,
      effects json NOT NULL,
      rules json NOT NULL,
      verdict text NOT NULL,
      rule text NOT NULL,
      reason text NOT NULL,
      span jsonb,
      summary text NOT NULL,
      approvals_needed integer NOT NULL,
      rememberable boolean NOT NULL,
      achieves boolean NOT NULL,
      link_path text,
      state text NOT NULL,
      cause text,
      runner_attempt text,
      answers json,
      answer_receipt_ids uuid[] NOT NULL DEFAULT '{}',
      result json,
      expires_at timestamptz,
      auto_approve_at timestamptz,
      run_deadline timestamptz,
      created_at timestamptz NOT NULL DEFAULT now(),
      decided_at timestamptz,
      started_at timestamptz,
      finished_at timestamptz
    );
    CREATE UNIQUE INDEX calls_identity ON calls (session_id, tool_use_id, coalesce(turn_id, 0));
    CREATE INDEX ON calls (workspace_id, created_at, id);
    CREATE INDEX calls_pending ON calls (workspace_id, created_at) WHERE state = 'pending';
    CREATE INDEX calls_unfinished ON calls (session_id) WHERE state IN ('pending', 'approved', 'started');
    CREATE INDEX calls_waiting ON calls (least(expires_at, auto_approve_at)) WHERE state IN ('pending', 'approved');
    CREATE INDEX calls_running ON calls (run_deadline) WHERE state = 'started';

    CREATE TABLE answers (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      call_id uuid NOT NULL REFERENCES calls,
      decision text NOT NULL,
      reason text,
      answered_by jsonb NOT NULL,
      surface text,
      receipt_id uuid,
      created_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON answers (call_id);

    CREATE TABLE checkpoints (
      session_id uuid NOT NULL REFERENCES sessions,
      revision integer NOT NULL,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      git_commit text NOT NULL,
      commit_count integer NOT NULL,
      commits json NOT NULL,
      file_count integer NOT NULL,
      files json NOT NULL,
      PRIMARY KEY (session_id, revision)
    );

    CREATE TABLE pushes (
      id uuid PRIMARY KEY REFERENCES calls,
      workspace_id uuid NOT NULL REFERENCES workspaces,
      session_id uuid NOT NULL,
      checkpoint_revision integer NOT NULL,
      repository_id text NOT NULL,
      repository_name text NOT NULL,
      requested_by jsonb NOT NULL,
      request_receipt_id uuid,
      push_receipt_id uuid,
      FOREIGN KEY (session_id, checkpoint_revision) REFERENCES checkpoints
    );
    CREATE INDEX ON pushes (session_id);

    CREATE TABLE remembered_calls (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      workspace_id uuid NOT NULL REFERENCES workspaces,
      session_id uuid NOT NULL REFERENCES sessions,
      call_id uuid NOT NULL REFERENCES calls,
      key text NOT NULL,
      remembered_by jsonb NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now(),
      UNIQUE (session_id, key)
    );
  `;
}
