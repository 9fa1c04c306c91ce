import { sql } from "../../../store";
import { sessionSweep } from "../calls/session-sweep";
import { removeDueTexts } from "./remove-texts";

/** It also finishes erasing a session whose turn was still stopping, or whose server died midway. */
export const removeOldTexts = sessionSweep({
  name: "remove texts that are past retention or erased",
  everyMs: 2000,
  due: sql`
    SELECT workspace_id, id AS session_id FROM sessions WHERE erased_at IS NOT NULL AND texts_since IS NOT NULL
    UNION ALL
    SELECT due.* FROM workspaces, LATERAL (
      SELECT workspace_id, id FROM sessions
      WHERE workspace_id = workspaces.id AND texts_since < now() - make_interval(days => retention_days)
    ) due WHERE retention_days IS NOT NULL`,
  settle: removeDueTexts,
});
