import { Webhook } from "standardwebhooks";
import type { Notice } from "../notice";
import type { Message, NoticeContent } from "./content";

function requestData({ outcome }: Notice, { requestId, url, expiresAt, details }: NoticeContent): object {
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
export function signedMessage(secret: string, notice: Notice, content: NoticeContent | null): Message {
  const body = JSON.stringify({
    type: notice.event.replace("_", "."),
    timestamp: notice.createdAt,
    data: { workspace_id: notice.workspaceId, ...(content && requestData(notice, content)) },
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
