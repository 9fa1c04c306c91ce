import { SqlMigration } from "../sql-migration";

/** Gives every call its place, and leaves its words to the sweep, which takes them in batches. */
export const PLACE_ALL_CALLS = `
  INSERT INTO search_groups (workspace_id, first_place, first_created_at, first_call_id, waiting, call_ids)
  SELECT workspace_id, min(place), min(created_at), (array_agg(id ORDER BY place))[1],
    repeat('1', count(*)::int)::bit(64), array_agg(id ORDER BY place)
  FROM (
    SELECT id, workspace_id, created_at, row_number() OVER (PARTITION BY workspace_id ORDER BY created_at, id) - 1 AS place
    FROM calls
  ) placed GROUP BY workspace_id, place / 64;
  ANALYZE search_groups;`;

export class SearchBitmaps1798000000021 extends SqlMigration {
  protected readonly script = `
    DROP TABLE search_entries;
    DROP INDEX sessions_shared_singly;

    -- Calls that are new or have changed. It is emptied every second, and has no index for the gate to write.
    CREATE TABLE search_queue (
      workspace_id uuid NOT NULL,
      call_id uuid NOT NULL,
      -- Only its session's share has changed, so its words can stay.
      is_reshared boolean NOT NULL DEFAULT false
    );
    -- Without this or a primary key, no row could be deleted once the table is published for logical replication.
    ALTER TABLE search_queue REPLICA IDENTITY FULL;

    -- A workspace's calls, oldest first and 64 to a row. A call's place is its number in that order, from 0.
    CREATE TABLE search_groups (
      workspace_id uuid NOT NULL,
      first_call_id uuid NOT NULL,
      first_created_at timestamptz NOT NULL,
      first_place integer NOT NULL,
      -- Those whose terms are yet to be added.
      waiting bit(64) NOT NULL DEFAULT 0::bit(64),
      call_ids uuid[] NOT NULL,
      PRIMARY KEY (workspace_id, first_place)
    );
    CREATE INDEX search_groups_by_time ON search_groups (workspace_id, first_created_at, first_call_id);
    CREATE INDEX search_groups_waiting ON search_groups (workspace_id, first_place) WHERE bit_count(waiting) > 0;

    -- Which calls of a block of 8,192 places have a term, as a bitmap without the zeros at its ends.
    CREATE TABLE search_terms (
      workspace_id uuid NOT NULL,
      -- A digest.
      term bigint NOT NULL,
      block integer NOT NULL,
      skipped smallint NOT NULL,
      bits bit varying NOT NULL,
      PRIMARY KEY (workspace_id, block, term)
    );
    ${PLACE_ALL_CALLS}
  `;
}
