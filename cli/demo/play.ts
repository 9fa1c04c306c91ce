import { CountersignError } from "../../client/http";
import type { Answerer } from "./answers";
import type { Api } from "./api";
import type { Step } from "./scenes";
import { box, dim, quote, say, styled, wrap } from "./screen";
import type { DemoSession } from "./session";

const LABEL_WIDTH = 13;

export interface OpenRequest {
  request_id: string;
  summary: string;
  reason: string;
  tool: string;
  input: object;
  expires_at: string;
}

export interface Result {
  state: string;
  content: string;
  link?: string;
}

function parameters(input: object): string {
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join("\n");
}

export function showRequest(title: string, { summary, reason, tool, input, expires_at }: OpenRequest): void {
  const minutes = Math.max(0, Math.round((Date.parse(expires_at) - Date.now()) / 60_000));
  const rows = {
    Tool: tool,
    Parameters: parameters(input),
    "Why it asks": reason,
    "Time left": `${minutes} min, and then it is denied`,
  };
  box(title, [
    ...wrap(summary, 4).map((line) => styled("bold", line)),
    ...Object.entries(rows).flatMap(([label, text]) =>
      wrap(text, 4 + LABEL_WIDTH).map((line, place) => dim((place ? "" : label).padEnd(LABEL_WIDTH)) + line),
    ),
  ]);
}

export function showResult({ state, content, link }: Result, hasAsked: boolean): void {
  const ran = hasAsked ? "Allowed, and run once" : "In range, so it ran at once";
  const stopped = hasAsked ? "Not run" : "Refused, and nobody is asked";
  if (state === "executed") say(`${styled("green", `✓ ${ran}:`)} ${link ?? ""}`.trimEnd());
  else say(`${styled("red", `✗ ${state === "denied" ? stopped : "It failed"}.`)} The model is told:`);
  if (!link) quote(content.replace(/^ *\d+\t/gm, "").trimEnd());
}

function unlessExpired(error: unknown): void {
  if (!(error instanceof CountersignError && error.code === "REQUEST_EXPIRED")) throw error;
}

/** Shows what the gate does with calls that are proposed together, and asks about those that wait. */
export async function play(api: Api, session: DemoSession, steps: Step[], answer: Answerer): Promise<void> {
  const callIds = await session.propose(steps);
  const requestIds: unknown[] = [];
  for (const id of callIds)
    requestIds.push((await session.eventOf(id, "question", "tool_result")).request_id);
  const path = `/v1/sessions/${session.id}`;
  const { items: requests } = await api.send<{ items: OpenRequest[] }>("GET", `${path}/pending-requests`);

  for (const [place, step] of steps.entries()) {
    const request = requests.find(({ request_id }) => request_id === requestIds[place]);
    if (place > 0) say("");
    if (request) {
      showRequest(`Waiting for you${steps.length > 1 ? `, ${place + 1} of ${steps.length}` : ""}`, request);
      const given = { request_id: request.request_id, kind: "permission", ...(await answer(step)) };
      await api.send("POST", `${path}/answers`, given).catch(unlessExpired);
    } else {
      say(`${step.tool} ${dim(parameters(step.input))}`);
    }
    showResult(await session.eventOf<Result>(callIds[place] ?? "", "tool_result"), request !== undefined);
  }
}
