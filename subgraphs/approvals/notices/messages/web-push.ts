import type { Services, Settings } from "../../../../schema";
import type { Receiver } from "../receiver";
import { vapidKeysOf } from "../vapid";
import { headline, type Message, type NoticeContent, shortSummary, TEST_TEXT } from "./content";

const TEST_SECONDS = 60;

/** What the console's service worker shows. */
function notification(content: NoticeContent | null): object {
  if (!content) return { title: "Countersign", body: TEST_TEXT, path: "/notices" };
  const body = content.details ? shortSummary(content.details) : "";
  return { title: headline(content), body, path: new URL(content.url).pathname };
}

/** Push services want to know who sends, by an https or mailto address. Apple's refuses `localhost`. */
function contact({ baseUrl }: Settings): string {
  const { protocol, hostname } = new URL(baseUrl);
  return protocol === "https:" && hostname !== "localhost" ? baseUrl : "mailto:operator@countersign.example";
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
      vapidDetails: { subject: contact(settings), ...(await vapidKeysOf(store, workspaceId)) },
      TTL: Math.max(secondsLeft, 0),
      urgency: "high",
    },
  );
}
