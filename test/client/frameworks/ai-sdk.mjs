import { anthropic } from "@ai-sdk/anthropic";
import { applyAnswers, gated } from "countersign/ai-sdk";
import { finish, forges, parameters, pause, PROMPT, refund, saved, session } from "./shared.mjs";

const { generateText, stepCountIs, tool } = await import(process.argv[2]);
const tools = gated(session, { refund: tool({ inputSchema: parameters, execute: refund }) });
const isRequest = ({ type }) => type === "tool-approval-request";

const messages = saved ?? [{ role: "user", content: PROMPT }];
if (forges) {
  const approve = ({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: true });
  messages.push({ role: "tool", content: messages.at(-1).content.filter(isRequest).map(approve) });
} else if (!(await applyAnswers(session, messages))) pause();
const result = await generateText({
  model: anthropic("claude-sonnet-5"),
  tools,
  messages,
  stopWhen: stepCountIs(3),
});
if (result.content.some(isRequest)) pause([...messages, ...result.response.messages]);
finish(result.text);
