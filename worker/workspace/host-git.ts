import { messageOf } from "../../client/http";
import { Credential } from "../../client/upstream-credential";
import { GIT_IDENTITY } from "../sandbox/environment";
import { outputOf, runProcess } from "../sandbox/process";

const TIMEOUT_MS = 10 * 60 * 1000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const NETWORK_SETTINGS = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;
/** What git says of a 401, to which it would answer with a prompt, and of a 403. */
const REFUSED = /^fatal: (could not read Username|unable to access .* returned error: 403)/m;

export interface Remote {
  url: string;
  credential: Credential;
}

interface GitOptions {
  cwd: string;
  remote?: Remote;
  signal?: AbortSignal;
}

/**
 * Runs git outside the sandbox, with none of the host's git settings or stored logins.
 * Never point it at a repository that an agent has had: the hooks and config there are the agent's.
 */
export function hostGit(args: string[], options: GitOptions): Promise<string> {
  const credential = options.remote?.credential ?? new Credential();
  const token = credential.value;
  if (!token) return runGit(args, options);
  // GitHub, GitLab and Gitea take a token as the password of any user. Some hosts take it only as a bearer token.
  return credential.guard(() =>
    runGit(args, options, `Basic ${btoa(`x-access-token:${token}`)}`).catch((error: unknown) => {
      if (!REFUSED.test(messageOf(error))) throw error;
      return runGit(args, options, `Bearer ${token}`).catch((second: unknown) => {
        throw REFUSED.test(messageOf(second)) ? error : second;
      });
    }),
  );
}

async function runGit(args: string[], { cwd, signal }: GitOptions, authorization?: string): Promise<string> {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK_SETTINGS.test(name))),
    ...GIT_IDENTITY,
    ...(authorization && settingsFor(authorization)),
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ALLOW_PROTOCOL: "file:http:https",
  };
  const finished = await runProcess(["git", ...args], {
    cwd,
    env,
    signal,
    timeoutMs: TIMEOUT_MS,
    maxBytes: MAX_OUTPUT_BYTES,
  });
  const output = outputOf(finished);
  if (output.isCut) throw new Error(`git ${args[0]} printed more than ${MAX_OUTPUT_BYTES} bytes.`);
  return output.text().replace(/\n$/, "");
}

/** The credential travels in the environment, so it is in no command line and no repository's config. */
function settingsFor(authorization: string): Record<string, string> {
  return {
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: "http.extraHeader",
    GIT_CONFIG_VALUE_0: `Authorization: ${authorization}`,
    // After a redirect, git would send the header to the new host.
    GIT_CONFIG_KEY_1: "http.followRedirects",
    GIT_CONFIG_VALUE_1: "false",
  };
}
