import type { Services } from "../../../../schema";
import type { Receiver } from "../receiver";
import { vapidKeysOf, vapidSubjectOf } from "../vapid";
import { headline, type Message, type NoticeContent, shortSummary, TEST_TEXT } from "./content";

const TEST_SECONDS = 60;

/** What the console's service worker shows. */
function notification(content: NoticeContent | null): object {
  if (!content) return { title: "Countersign", body: TEST_TEXT, path: "/notices" };
  const body = content.details ? shortSummary(content.details) : "";
  return { title: headline(content), body, path: new URL(content.url).pathname };
}

/** Encrypted for the browser, so that its push service learns nothing. That keeps it until the request expires. */
export async function webPushMessage(
  { store, settings }: Services,
  { workspaceId, url, publicKey, secret }: Receiver,
  content: NoticeContent | null,
): Promise<Message> {
  const { generateRequestDetails } = await import("web-push");
  const secondsLeft = content ? Math.ceil((content.expiresAt.getTime() - Date.now()) / 1000) : TEST_SECONDS;
  return generateRequestDetails(
    { endpoint: url, keys: { p256dh: publicKey ?? "", auth: secret ?? "" } },
    JSON.stringify(notification(content)),
    {
      vapidDetails: {
        subject: await vapidSubjectOf(store, settings, workspaceId),
        ...(await vapidKeysOf(store, workspaceId)),
      },
      TTL: Math.max(secondsLeft, 0),
      urgency: "high",
    },
  );
}
