import { atEnd } from "../support";
import { startMessagesApi, textOf, toolResults } from "../support/messages-api";
import { addProfile } from "./remotes";

export const use = (name, input) => ({ name, input });

/**
 * A mock model. `plays` maps a word to what the model does when that word is in the latest prompt: a function
 * of the tool results since that prompt, and of the prompt.
 */
export async function startModel(plays) {
  const api = await startMessagesApi((request) => {
    const wordIn = ({ role, content }) =>
      role === "user" && Object.keys(plays).find((word) => textOf(content).includes(word));
    const place = request.messages.findLastIndex(wordIn);
    if (place < 0) return { text: "Nothing to do." };
    const prompt = request.messages[place];
    const since = { ...request, messages: request.messages.slice(place + 1) };
    return plays[wordIn(prompt)](toolResults(since), textOf(prompt.content), request);
  });
  atEnd(api.close);
  return { ...api, env: { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: "the-key-of-the-mock" } };
}

export function addClaudeProfile(owner) {
  const claude = { connection_id: "anthropic", runtime_kind: "claude_agent_sdk" };
  return addProfile(owner, {}, { ...claude, deny: ["WebFetch"], repository_ids: ["sample-app"] });
}

export async function startClaude(owner, profile_id, message) {
  return (await owner.post("/v1/sessions", { profile_id, repository_id: "sample-app", message })).session_id;
}
