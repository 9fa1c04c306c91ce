import type { Octokit } from "@octokit/core";
import { z } from "zod";
import type { CallResult } from "../../../client/gate";
import { isObject, messageOf } from "../../../client/http";
import { defineTool, MAY_HAVE_RUN, type Tool, type ToolContext, type TurnContext } from "../tool";
import { gitHubAddress } from "./github";

const TIMEOUT_MS = 60_000;

const number = z.int().positive().describe("Of a pull request that this session opened");
const title = z.string().trim().min(1);

type Send = (
  request: Octokit["request"],
  where: { owner: string; repo: string },
  head: string,
) => Promise<{ number: number; url: string }>;

/** The result is JSON, from which the server notes which pull requests the session opened. */
async function onGitHub({ workspace: { cleanCopy }, signal }: ToolContext, send: Send): Promise<CallResult> {
  if (!cleanCopy) throw new Error("The session has no repository.");
  const { url, credential } = await cleanCopy.remote(signal);
  const { baseUrl, ...where } = gitHubAddress(url);
  const { Octokit } = await import("@octokit/core");
  const { request } = new Octokit({
    baseUrl,
    auth: credential.value,
    userAgent: "countersign",
    request: { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) },
  });
  const made = await credential.guard(() =>
    send(request, where, cleanCopy.sessionBranch).then((sent) => credential.hideIn(sent), explain),
  );
  return { isError: false, content: JSON.stringify(made), link: made.url };
}

function explain(error: unknown): never {
  const status = isObject(error) && error.response ? Number(error.status) : undefined;
  throw new Error(
    status && status < 500
      ? `GitHub answered ${status}: ${messageOf(error)}`
      : `GitHub gave no result: ${messageOf(error)}\n${MAY_HAVE_RUN}`,
  );
}

export function pullRequestTools({ claim }: TurnContext): Tool[] {
  const create = defineTool({
    name: "mcp__github__create_pull_request",
    description: "Opens a pull request from this session's branch to the default branch. Push first.",
    input: z.object({ title, body: z.string().optional(), draft: z.boolean().optional() }),
    usesWorkspace: false,
    run: (fields, context) =>
      onGitHub(context, async (request, where, head) => {
        const base = claim.repository?.branch ?? "";
        const { data } = await request("POST /repos/{owner}/{repo}/pulls", {
          ...fields,
          ...where,
          head,
          base,
        });
        return { number: data.number, url: data.html_url };
      }),
  });

  const update = defineTool({
    name: "mcp__github__update_pull_request",
    description:
      "Changes the title or body of a pull request that this session opened, or closes or reopens it.",
    input: z.object({
      number,
      title: title.optional(),
      body: z.string().optional(),
      state: z.enum(["open", "closed"]).optional(),
    }),
    usesWorkspace: false,
    run: ({ number, ...fields }, context) =>
      onGitHub(context, async (request, where) => {
        const route = "PATCH /repos/{owner}/{repo}/pulls/{pull_number}";
        const { data } = await request(route, { ...fields, ...where, pull_number: number });
        return { number, url: data.html_url };
      }),
  });

  const comment = defineTool({
    name: "mcp__github__comment_pull_request",
    description: "Comments on a pull request that this session opened.",
    input: z.object({ number, body: z.string().min(1) }),
    usesWorkspace: false,
    run: ({ number, body }, context) =>
      onGitHub(context, async (request, where) => {
        const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
        const { data } = await request(route, { body, ...where, issue_number: number });
        return { number, url: data.html_url };
      }),
  });
  return [create, update, comment];
}
