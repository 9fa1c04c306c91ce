import { z } from "zod";
import { requestJson, type Endpoint } from "../client/http";

const WAIT_SECONDS = 25;

const repository = z.object({
  id: z.string(),
  /** Null for the built-in `sample-app`. */
  url: z.string().nullable(),
  branch: z.string(),
  credential_ref: z.string().nullish(),
});

const mcpServer = z.object({ name: z.string(), url: z.string(), credential_ref: z.string().nullish() });

const claim = z.object({
  lease_token: z.string(),
  session_id: z.guid(),
  turn_id: z.string(),
  attempt_id: z.string(),
  message: z.string(),
  runtime_kind: z.enum(["scripted", "claude_agent_sdk"]),
  model: z.string(),
  permission_mode: z.string(),
  /** `direct` and `none` arise with no sandbox: the first runs everything, the second only workspace file tools. */
  isolation: z.enum(["sandbox", "direct", "none"]),
  tools: z.array(z.string()),
  repository: repository.nullable(),
  attachable_repositories: z.array(repository),
  checkpoint: z.string().nullable(),
  mcp_servers: z.array(mcpServer),
  /** This turn's events so far, which an earlier attempt left. */
  history: z.array(z.object({ type: z.string(), data: z.unknown() })),
  earlier_turns: z.array(z.object({ message: z.string(), result: z.string().nullable() })),
});

/** A push that a person asked for, which the server has started for this worker. */
const push = z.object({
  id: z.guid(),
  session_id: z.guid(),
  attempt: z.string(),
  git_commit: z.string(),
  repository_id: z.string(),
  url: z.string().nullable(),
  credential_ref: z.string().nullable(),
});

const work = z.object({ claim: claim.nullable(), push: push.nullable() });

export type Work = z.infer<typeof work>;
export type PushClaim = z.infer<typeof push>;
export type Claim = z.infer<typeof claim>;
export type Repository = z.infer<typeof repository>;
export type McpServer = z.infer<typeof mcpServer>;

/** Takes the next turn and push. With `wait`, the server holds the request for a while when there is neither. */
export async function claimWork(
  server: Endpoint,
  { sandboxed, wait, signal }: { sandboxed: boolean; wait: boolean; signal: AbortSignal },
): Promise<Work> {
  const waitSeconds = wait ? WAIT_SECONDS : 0;
  const request = { sandboxed, wait_seconds: waitSeconds };
  const { body } = await requestJson(server, "/worker/claim", request, { waitSeconds, signal });
  return work.parse(body);
}
