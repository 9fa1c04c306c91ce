import { SqlMigration } from "../sql-migration";

export class CallSearch1798000000017 extends SqlMigration {
  protected readonly script = `
    -- Apart from calls, each of whose moves would write all its terms to the index again.
    CREATE TABLE search_entries (
      call_id uuid NOT NULL,
      workspace_id uuid NOT NULL,
      session_id uuid NOT NULL,
      created_at timestamptz NOT NULL,
      -- Digests, which say neither the words nor their order. Null until a sweep has worked them out.
      terms bigint[]
    );
    INSERT INTO search_entries SELECT id, workspace_id, session_id, created_at FROM calls ORDER BY created_at;
    ALTER TABLE search_entries ADD PRIMARY KEY (call_id);
    CREATE INDEX ON search_entries (workspace_id, created_at, call_id);
    -- Every search reads the whole pending list, so it is kept short.
    CREATE INDEX search_entries_terms ON search_entries USING gin (terms) WITH (gin_pending_list_limit = 128);
    CREATE INDEX search_entries_waiting ON search_entries (workspace_id, created_at) WHERE terms IS NULL;

    CREATE INDEX sessions_overseen ON sessions (workspace_id) WHERE overseen;
    CREATE INDEX sessions_shared_singly ON sessions (workspace_id)
      WHERE share_scope IN ('people', 'team') OR (share_scope = 'workspace' AND agent_id IS NULL);
  `;
}
