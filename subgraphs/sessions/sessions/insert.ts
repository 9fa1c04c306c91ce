import { randomUUID } from "node:crypto";
import { channelOf, checkAgentCeiling, type RequestContext } from "../../../schema";
import type { Transaction } from "../../../store";
import { loadWorkspace } from "../../access-control";
import type { SessionConfig } from "../../agents";
import { Session } from "./session";

type Particulars = Pick<Session, "kind" | "title"> &
  Partial<Pick<Session, "externalId" | "requestTtlSeconds">>;

/** Returns the new session's id. */
export async function insertSession(
  tx: Transaction,
  ctx: RequestContext,
  config: SessionConfig,
  particulars: Particulars,
): Promise<string> {
  checkAgentCeiling(ctx, config.agentId);
  const { caller } = ctx;
  const attached = particulars.kind === "attached";
  const { oversight } = await loadWorkspace(ctx.within(tx));
  const id = randomUUID();
  await tx.repository(Session).insert({
    ...config,
    ...particulars,
    id,
    workspaceId: caller.workspaceId,
    channel: channelOf(caller),
    createdByUserId: caller.userId,
    createdByKeyId: caller.keyId,
    activity: "idle",
    overseen: oversight,
    shareScope: attached && !config.agentId ? "private" : "workspace",
  });
  return id;
}
