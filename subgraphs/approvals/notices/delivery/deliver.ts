import type { Services } from "../../../../schema";
import { loadNoticeContent, type Message, type NoticeContent } from "../messages/content";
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

/** `content` is null for a test. */
async function compose(
  services: Services,
  receiver: Receiver,
  notice: Notice,
  content: NoticeContent | null,
): Promise<Message> {
  switch (receiver.kind) {
    case "signed":
      return signedMessage(receiver.secret ?? "", notice, content);
    case "slack":
      return slackMessage(content);
    case "web_push":
      return webPushMessage(services, receiver, content);
  }
}

function reasonToDrop({ kind }: Receiver, content: NoticeContent | null): string | null {
  if (!content) return "The receiver no longer hears of this session.";
  return kind === "web_push" && !content.isOpen ? "The request had ended." : null;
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
  const content = isTest ? null : await loadNoticeContent(services, notice);
  const why = isTest ? null : reasonToDrop(receiver, content);
  if (why) return dropNotice(store, notice, why).then(() => 0);

  const reply = await post(
    receiver.url,
    await compose(services, receiver, notice, content),
    settings,
    stopping,
  );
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
