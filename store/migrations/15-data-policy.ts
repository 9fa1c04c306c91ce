import { SqlMigration } from "../sql-migration";

export class DataPolicy1798000000015 extends SqlMigration {
  protected readonly script = `
    ALTER TABLE workspaces ADD retention_days integer, ADD record_results boolean NOT NULL DEFAULT true,
      ADD redact jsonb NOT NULL DEFAULT '{"credentials": true, "cardNumbers": false, "patterns": []}';

    ALTER TABLE calls ADD redaction text, ADD masked json, ADD exact json;
    ALTER TABLE turns ADD exact_message text, ADD exact_result_text json;

    -- Old sessions count as holding text from the start of time, until retention first looks at them.
    ALTER TABLE sessions ADD erased_at timestamptz, ADD texts_since timestamptz DEFAULT 'epoch';
    ALTER TABLE sessions ALTER texts_since SET DEFAULT now();
    CREATE INDEX ON sessions (workspace_id, texts_since) WHERE texts_since IS NOT NULL;
    CREATE INDEX sessions_being_erased ON sessions (erased_at) WHERE erased_at IS NOT NULL AND texts_since IS NOT NULL;
    CREATE INDEX ON receipts (session_id) WHERE session_id IS NOT NULL;
  `;
}
