import { basename } from "node:path";
import { attach, describeTarget, type Target } from "../attach";
import { findCredentials, type Credentials, isLoopback } from "../credentials";
import { bySocket } from "../exchange";
import { GateClient } from "../gate";
import type { Adapter } from "./adapter";
import { type Session, SessionFiles } from "./session-files";

/** One run of the hook. */
export interface HookRun {
  adapter: Adapter;
  target: Target;
  /** Aborts when the agent no longer waits for the hook. */
  signal: AbortSignal;
}

export interface Context extends HookRun {
  credentials: Credentials;
  /** The agent's own id for its session. */
  sessionId: string;
  externalId: string;
  files: SessionFiles;
}

export function contextOf(run: HookRun, sessionId: string): Context {
  const { adapter, target } = run;
  const credentials = findCredentials();
  const externalId = `${adapter.id} ${sessionId} ${describeTarget(target)}`;
  const files = new SessionFiles(adapter.id, credentials.url, credentials.key, externalId);
  return { ...run, credentials, sessionId, externalId, files };
}

export function gateOf({ credentials: { url } }: Context, token: string, retryMs?: number): GateClient {
  const exchange = url.startsWith("http:") && isLoopback(url) ? bySocket : undefined;
  return new GateClient({ url, token, retryMs, exchange });
}

export async function sessionOf(context: Context, workspace: string): Promise<Session> {
  const { adapter, credentials, target, externalId, files } = context;
  const saved = files.session();
  if (saved) return saved;
  const title = `${adapter.title} in ${basename(workspace)}`;
  const session = await attach({
    ...credentials,
    ...target,
    externalId,
    title,
    prompt: files.firstPrompt(),
    program: { name: adapter.title, version: adapter.version?.() },
  });
  files.saveSession(session);
  return session;
}
