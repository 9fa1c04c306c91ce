// What keeps the platform's repository tools to the session's own work, whatever its mode.
import { clip, PUSH_TOOL, visible } from "../../../policy";
import { ApiError } from "../../../schema";
import type { LockedSession } from "../../sessions";
import type { Call } from "../calls/call";
import { targetBranch } from "../team-rules/rule-facts";
import { planPush, type PushPlan } from "./propose";
import { CREATE_PULL_REQUEST, hasOpened } from "./pull-requests";

const TITLE_LENGTH = 120;

interface Confinement {
  /** Why the call is denied. */
  fault?: string;
  summary?: string;
  push?: PushPlan;
}

type Confine = (session: LockedSession, input: Call["input"]) => Promise<Confinement> | Confinement;

function onOwnPullRequest(verbFor: (input: Call["input"]) => string): Confine {
  return async (session, input) =>
    (await hasOpened(session, input.number))
      ? { summary: `${verbFor(input)} pull request #${Number(input.number)}` }
      : { fault: "`number` must be the number of a pull request that this session opened." };
}

const push: Confine = async (session, input) => {
  const plan = await planPush(session, input);
  return plan instanceof ApiError ? { fault: plan.message } : { summary: plan.summary, push: plan };
};

const createPullRequest: Confine = ({ row }, { title }) => {
  const named = visible(clip(typeof title === "string" ? title : "", TITLE_LENGTH));
  return row.repositoryId
    ? { summary: `Open pull request '${named}' from ${targetBranch(row.id)}` }
    : { fault: "The session has no repository." };
};

const attachRepository: Confine = ({ row }, input) => {
  const granted = row.terms.attachableRepositoryIds.find((id) => id === input.repository_id);
  return granted
    ? { summary: `Attach the repository ${granted}, for reading` }
    : { fault: "`repository_id` must name another repository that this session was granted." };
};

const CONFINED = new Map<string, Confine>([
  [PUSH_TOOL, push],
  [CREATE_PULL_REQUEST, createPullRequest],
  [
    "mcp__github__update_pull_request",
    onOwnPullRequest(({ state }) => (state === "closed" ? "Close" : state === "open" ? "Reopen" : "Edit")),
  ],
  ["mcp__github__comment_pull_request", onOwnPullRequest(() => "Comment on")],
  ["mcp__github__attach_repository", attachRepository],
]);

/** It says nothing of any other tool. An attached agent's `github` server is its own, and not the platform's. */
export async function confine(
  session: LockedSession,
  { tool, input }: Pick<Call, "tool" | "input">,
): Promise<Confinement> {
  return (session.row.kind === "hosted" && (await CONFINED.get(tool)?.(session, input))) || {};
}
