import { clip, visible } from "../../../../policy";
import type { Services } from "../../../../schema";
import { sql } from "../../../../store";
import type { RequestKind } from "../../calls/request-kind";
import { isOpen, requestUrl } from "../../requests/request";
import { allReadersSeeRequest, hearsOfRequest } from "../audience";
import type { Notice } from "../notice";

// With the rest of a push message, this fits the 4,096 bytes that push services take.
const SHORT_SUMMARY = 400;

/** What only those who see the request may know. */
export interface Details {
  kind: RequestKind;
  tool: string;
  summary: string;
  sessionId: string;
  agentId: string | null;
  agentName: string | null;
}

/** What one receiver may be told of a request. */
export interface NoticeContent {
  requestId: string;
  url: string;
  expiresAt: Date;
  isOpen: boolean;
  details: Details | null;
}

export interface Message {
  headers: Record<string, string | number>;
  body: string | Buffer;
}

export const TEST_TEXT = "This is a test from Countersign. Notices of waiting requests will arrive here.";

type Row = Details & Pick<NoticeContent, "requestId" | "isOpen"> & { expiresAt: Date; allSee: boolean };

/** Read before each attempt, so that a change of access holds for a retry. Null if it is no longer theirs to hear. */
export async function loadNoticeContent(
  { store, settings }: Services,
  notice: Notice,
): Promise<NoticeContent | null> {
  const row = await store.first<Row>(sql`
    SELECT calls.id AS request_id, calls.expires_at, ${isOpen} AS is_open, ${allReadersSeeRequest} AS all_see,
      calls.kind, calls.tool, calls.summary, calls.session_id, sessions.agent_id,
      (SELECT name FROM agents WHERE agents.id = sessions.agent_id) AS agent_name
    FROM receivers, calls JOIN sessions ON sessions.id = calls.session_id
    WHERE receivers.id = ${notice.receiverId} AND calls.id = ${notice.callId} AND ${hearsOfRequest}`);
  if (!row) return null;
  const { requestId, expiresAt, isOpen: open, allSee, ...details } = row;
  const url = requestUrl(settings, requestId);
  return { requestId, url, expiresAt, isOpen: open, details: allSee ? details : null };
}

export function headline({ details }: Pick<NoticeContent, "details">): string {
  const who = details?.agentName ? visible(details.agentName) : "An agent";
  return details?.kind === "question" ? `${who} has a question` : `${who} asks for approval`;
}

export function shortSummary({ summary }: Details): string {
  return clip(visible(summary), SHORT_SUMMARY);
}
