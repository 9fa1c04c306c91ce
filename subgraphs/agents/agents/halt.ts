import { sql, type Transaction } from "../../../store";

/** Halts an agent or, given null, resumes it. Gives false if it was so already. */
export async function setAgentHalt(
  tx: Transaction,
  agentId: string,
  halt: { reason: string | null } | null,
): Promise<boolean> {
  const halted = halt !== null;
  const changed = await tx.first(sql`
    UPDATE agents SET halted_at = CASE WHEN ${halted} THEN now() END, halt_reason = ${halt?.reason ?? null}, updated_at = now()
    WHERE id = ${agentId} AND (halted_at IS NOT NULL) <> ${halted} RETURNING id`);
  return changed !== undefined;
}
