import type { Services } from "../../../../schema";
import { loadNews, type Message, type News } from "../messages/news";
import { signedMessage } from "../messages/signed";
import { slackMessage } from "../messages/slack";
import { webPushMessage } from "../messages/web-push";
import type { Notice } from "../notice";
import type { Receiver } from "../receiver";
import { post } from "./post";
import {
  dropNotice,
  type DueNotice,
  forgetReceiver,
  nextNotice,
  recordAttempt,
  releaseReceiver,
} from "./queue";
import { backoffSeconds, pauseSeconds } from "./retry";

/** `news` is null for a test. */
async function compose(
  services: Services,
  receiver: Receiver,
  notice: Notice,
  news: News | null,
): Promise<Message> {
  switch (receiver.kind) {
    case "signed":
      return signedMessage(receiver.secret ?? "", notice, news);
    case "slack":
      return slackMessage(news);
    case "web_push":
      return webPushMessage(services, receiver, news);
  }
}

function reasonToDrop({ kind }: Receiver, news: News | null): string | null {
  if (!news) return "The receiver no longer hears of this session.";
  return kind === "web_push" && !news.isOpen ? "The request had ended." : null;
}

/** Gives the seconds for which the receiver asked to be left alone. */
async function attempt(
  services: Services,
  receiver: Receiver,
  notice: DueNotice,
  stopping: AbortSignal,
): Promise<number> {
  const { store, settings } = services;
  const isTest = notice.event === "test";
  const news = isTest ? null : await loadNews(services, notice);
  const why = isTest ? null : reasonToDrop(receiver, news);
  if (why) return dropNotice(store, notice, why).then(() => 0);

  const reply = await post(receiver.url, await compose(services, receiver, notice, news), settings, stopping);
  // Cut short by our own stop, which says nothing of the receiver.
  if (reply.status === null && stopping.aborted) return 0;

  const isGone = reply.status === 410 || (reply.status === 404 && receiver.kind === "web_push");
  const pause = reply.problem ? pauseSeconds(reply.retryAfter) : 0;
  const isLast = !reply.problem || isGone || isTest || notice.isOverdue;
  await recordAttempt(
    store,
    notice,
    reply,
    isLast ? null : Math.max(pause, backoffSeconds(notice.attempts + 1)),
  );
  if (isGone && receiver.kind === "web_push") await forgetReceiver(store, receiver);
  return pause;
}

/** Tries the next notice of a receiver that has been claimed, and lets go of the receiver. */
export async function deliverNext(
  services: Services,
  receiver: Receiver,
  stopping: AbortSignal,
): Promise<void> {
  const notice = await nextNotice(services.store, receiver);
  const pause = notice ? await attempt(services, receiver, notice, stopping) : 0;
  await releaseReceiver(services.store, receiver, pause);
}
