// What a message looks like. People's and agents' text goes only into rich text, in which Slack reads no markup.
import type * as types from "@slack/types";
import { clip, parameterText, riskyParts, startFolder, visible } from "../../../../policy";
import type { Answer } from "../../answers/answer";
import { describePlaces } from "../../answers/named-approvers";
import type { Call } from "../../calls/call";
import { headline } from "../../notices/messages/content";
import { slackDate } from "../../notices/messages/slack";
import { addressesOf } from "../../requests/addresses";

export const ALLOW = "allow";
export const DENY = "deny";
export const REASON = "reason";

/** Slack folds a longer message, and refuses one of about 13,000 characters. */
const MOST = { characters: 2500, lines: 40, parameters: 12, warnings: 5, warningLength: 400 };

export interface Shown {
  call: Call;
  url: string;
  agentName: string | null;
  requesterNames: string[];
  answers: Answer[];
  /** Whether everyone who can read the message sees the request. */
  allSee: boolean;
}

export interface Content {
  /** For notifications. Slack does read markup here, so it holds our own words alone. */
  text: string;
  blocks: types.KnownBlock[];
}

function line(text: string, bold = false): types.RichTextSection {
  const shown = clip(visible(text), MOST.warningLength);
  return { type: "rich_text_section", elements: [{ type: "text", text: shown, style: { bold } }] };
}

function footer(url: string, more = ""): types.KnownBlock {
  const text = `<${url}|Open the request>${more && ` · ${more}`}`;
  return { type: "context", elements: [{ type: "mrkdwn", text, verbatim: true }] };
}

function button(action_id: string, text: string, style: "primary" | "danger", value: string): types.Button {
  return { type: "button", action_id, text: { type: "plain_text", text }, style, value };
}

function nameList(names: (string | null)[]): string {
  return new Intl.ListFormat("en").format(names.map((name) => name ?? "someone"));
}

/** Null unless all of them fit. */
function parameters({ input }: Call): types.RichTextBlockElement[] | null {
  if (JSON.stringify(input).length > MOST.characters * 2) return null;
  const listed = Object.entries(input).map(([name, value]) => ({
    name: `${visible(name)}:`,
    text: parameterText(value).split("\n").map(visible).join("\n"),
  }));
  const whole = listed.map(({ name, text }) => `${name}\n${text}`).join("\n");
  if (
    listed.length > MOST.parameters ||
    whole.length > MOST.characters ||
    whole.split("\n").length > MOST.lines
  )
    return null;
  return listed.flatMap(({ name, text }) => [
    { type: "rich_text_section", elements: [{ type: "text", text: name, style: { italic: true } }] },
    { type: "rich_text_preformatted", elements: [{ type: "text", text }] },
  ]);
}

function warningsOf(call: Call): string[] {
  const { effects, rules, span, reason } = call;
  const risks = riskyParts(effects, rules, { span: span ?? undefined, reason }).map((part) => part.reason);
  const hints = addressesOf(call).flatMap(({ hint }) => hint ?? []);
  return [...new Set([reason, ...risks, ...hints])];
}

/** The whole call, or else why the message cannot show it. */
function wholeCall({ call, allSee }: Shown): types.RichTextBlockElement[] | string {
  if (!allSee) return "Not everyone who can read this channel may see it.";
  if (call.masked?.input) return "It holds a secret, which is not sent to Slack.";
  if (call.kind !== "permission") return `A ${call.kind} is answered in the console.`;
  const [listed, warnings, folder] = [parameters(call), warningsOf(call), startFolder(call.effects)];
  if (!listed || warnings.length > MOST.warnings) return "It is too long to show here in full.";
  return [
    ...listed,
    ...(folder && folder !== "." ? [line(`In the folder ${folder}`)] : []),
    ...(call.confined === false ? [line("It runs outside the sandbox.")] : []),
    ...warnings.map((warning) => line(warning)),
  ];
}

function about({ call, agentName, requesterNames, answers }: Shown): types.RichTextBlockElement[] {
  const { approvers, approvalsNeeded, tool, masked, summary } = call;
  const needs = `Needs ${approvalsNeeded === 1 ? "an approval" : `${approvalsNeeded} approvals`}`;
  return [
    line(`${agentName ?? "An agent"} asks to use ${tool}`, true),
    masked?.input ? "" : summary,
    requesterNames.length > 0 ? `For ${nameList(requesterNames)}.` : "",
    approvers ? `${needs} from ${describePlaces(approvers)}.` : approvalsNeeded > 1 ? `${needs}.` : "",
    answers.length > 0
      ? `Approved so far by ${nameList(answers.map(({ answeredBy }) => answeredBy.displayName))}.`
      : "",
  ].flatMap((part) => (typeof part !== "string" ? part : part ? line(part) : []));
}

export function openMessage(shown: Shown, messageId: string): Content & { offersAllow: boolean } {
  const { call, url, allSee } = shown;
  const whole = wholeCall(shown);
  const offersAllow = typeof whole !== "string";
  const text = headline({ details: null });
  const heading = allSee ? about(shown) : [line(text, true)];
  const allow = offersAllow ? [button(ALLOW, "Allow", "primary", messageId)] : [];
  return {
    text,
    offersAllow,
    blocks: [
      { type: "rich_text", elements: [...heading, ...(offersAllow ? whole : [line(whole)])] },
      { type: "actions", elements: [...allow, button(DENY, "Deny", "danger", messageId)] },
      footer(url, call.expiresAt ? `Expires ${slackDate(call.expiresAt)}` : ""),
    ],
  };
}

const ENDS = { person: "Denied", expired: "Expired", cancelled: "Cancelled", policy: "Refused by a rule" };

/** It keeps none of the call's text, which Slack would hold beyond an erasure or the workspace's retention. */
export function endedMessage({ call, url, agentName, answers, allSee }: Shown): Content {
  const outcome = call.cause ? ENDS[call.cause] : "Approved";
  const decisive = call.cause === "person" ? "deny" : call.cause ? null : "allow";
  const names = answers.flatMap(
    ({ decision, answeredBy }) => (decision === decisive && answeredBy.displayName) || [],
  );
  const by = names.length > 0 ? ` by ${nameList(names)}` : "";
  const said = allSee ? `${outcome}${by}: ${agentName ?? "an agent"} asked to use ${call.tool}` : outcome;
  return { text: outcome, blocks: [{ type: "rich_text", elements: [line(said, true)] }, footer(url)] };
}

export function denialForm(messageId: string): types.ModalView {
  const plain = (text: string): types.PlainTextElement => ({ type: "plain_text", text });
  return {
    type: "modal",
    callback_id: DENY,
    private_metadata: messageId,
    title: plain("Deny this request"),
    submit: plain("Deny"),
    blocks: [
      {
        type: "input",
        block_id: REASON,
        optional: true,
        label: plain("Reason"),
        hint: plain("The agent is told this."),
        // So that it stays within the 8 KiB of any answer's reason.
        element: { type: "plain_text_input", action_id: REASON, multiline: true, max_length: 2000 },
      },
    ],
  };
}
