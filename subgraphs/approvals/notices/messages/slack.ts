import { headline, type Message, type NoticeContent, shortSummary, TEST_TEXT } from "./content";

const WORD_JOINER = "\u2060";

/**
 * Slack reads no markup in a `plain_text` block. In case a client or a look-alike service does, the
 * control characters are escaped too, and `@name` and `://` are split by a character of no width.
 */
function inertSection(text: string): object {
  const inert = text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@|:(?=\/\/)/g, `$&${WORD_JOINER}`);
  return { type: "section", text: { type: "plain_text", text: inert, emoji: false } };
}

/** Markup that each reader sees in their own time zone. */
export function slackDate(date: Date): string {
  return `<!date^${Math.floor(date.getTime() / 1000)}^{date_short_pretty} at {time}|${date.toISOString()}>`;
}

function requestMessage(content: NoticeContent): object {
  const { url, expiresAt, isOpen, details } = content;
  const link = `<${url}|Open the request>`;
  const footer = `${link} · ${isOpen ? `Expires ${slackDate(expiresAt)}` : "It no longer waits."}`;
  return {
    // Slack does read markup here, so this holds our own words alone.
    text: `${headline({ details: null })}. ${link}`,
    blocks: [
      inertSection(headline(content)),
      ...(details ? [inertSection(shortSummary(details))] : []),
      { type: "section", text: { type: "mrkdwn", text: footer, verbatim: true } },
    ],
  };
}

export function slackMessage(content: NoticeContent | null): Message {
  const message = content ? requestMessage(content) : { text: TEST_TEXT };
  return {
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...message, unfurl_links: false, unfurl_media: false }),
  };
}
