import type { Services, Settings } from "../../../../schema";
import type { Receiver } from "../receiver";
import { vapidKeysOf } from "../vapid";
import { headline, type Message, type News, shortSummary, TEST_TEXT } from "./news";

const TEST_SECONDS = 60;

/** What the console's service worker shows. */
function notification(news: News | null): object {
  if (!news) return { title: "Countersign", body: TEST_TEXT, path: "/notices" };
  const body = news.details ? shortSummary(news.details) : "";
  return { title: headline(news), body, path: new URL(news.url).pathname };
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
  news: News | null,
): Promise<Message> {
  const { generateRequestDetails } = await import("web-push");
  const secondsLeft = news ? Math.ceil((news.expiresAt.getTime() - Date.now()) / 1000) : TEST_SECONDS;
  return generateRequestDetails(
    { endpoint: url, keys: { p256dh: publicKey ?? "", auth: secret ?? "" } },
    JSON.stringify(notification(news)),
    {
      vapidDetails: { subject: contact(settings), ...(await vapidKeysOf(store, workspaceId)) },
      TTL: Math.max(secondsLeft, 0),
      urgency: "high",
    },
  );
}
