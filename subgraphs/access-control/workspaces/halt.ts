import { sql, type Transaction } from "../../../store";

/** Halts the workspace or, given null, resumes it. Returns whether that changed anything. */
export async function setWorkspaceHalt(
  tx: Transaction,
  workspaceId: string,
  halt: { reason: string | null } | null,
): Promise<boolean> {
  const halted = halt !== null;
  const changed = await tx.first(sql`
    UPDATE workspaces SET halted_at = CASE WHEN ${halted} THEN now() END, halt_reason = ${halt?.reason ?? null}
    WHERE id = ${workspaceId} AND (halted_at IS NOT NULL) <> ${halted} RETURNING id`);
  return changed !== undefined;
}
