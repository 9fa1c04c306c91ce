import { Webhook } from "standardwebhooks";
import type { Notice } from "../notice";
import type { Message, News } from "./news";

function requestData({ outcome }: Notice, { requestId, url, expiresAt, details }: News): object {
  return {
    request_id: requestId,
    url,
    ...(outcome ? { outcome } : { expires_at: expiresAt }),
    summary: details?.summary ?? null,
    kind: details?.kind ?? null,
    tool: details?.tool ?? null,
    session_id: details?.sessionId ?? null,
    agent_id: details?.agentId ?? null,
    agent_name: details?.agentName ?? null,
  };
}

/** The id stays the same on every attempt. The time is the attempt's, since receivers refuse an old one. */
export function signedMessage(secret: string, notice: Notice, news: News | null): Message {
  const body = JSON.stringify({
    type: notice.event.replace("_", "."),
    timestamp: notice.createdAt,
    data: { workspace_id: notice.workspaceId, ...(news && requestData(notice, news)) },
  });
  const now = new Date();
  const headers = {
    "content-type": "application/json",
    "webhook-id": notice.id,
    "webhook-timestamp": Math.floor(now.getTime() / 1000),
    "webhook-signature": new Webhook(secret).sign(notice.id, now, body),
  };
  return { headers, body };
}
