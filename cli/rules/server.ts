import { findCredentials } from "../../client/credentials";
import { CountersignError, type RequestOptions, requestJson } from "../../client/http";
import type { Issue } from "../../policy/team-rules";
import { faultsIn } from "./file";

/** A replay of many calls takes a while. */
const TIMEOUT_MS = 120_000;

export type RulesApi = <Answer>(
  method: RequestOptions["method"],
  path: string,
  body?: object,
) => Promise<Answer>;

/** Calls the routes under the key's own workspace's rules. The server's faults are printed as those of `file`. */
export async function openRules(file: string): Promise<RulesApi> {
  const { url, key } = findCredentials();
  const endpoint = { url, token: key, timeoutMs: TIMEOUT_MS };
  const { body: me } = await requestJson(endpoint, "/v1/auth/me", undefined, { method: "GET" });
  const rules = `/v1/workspaces/${(me.workspace as { id: string }).id}/rules`;
  return async <Answer>(method: RequestOptions["method"], path: string, body?: object) => {
    try {
      return (await requestJson(endpoint, rules + path, body, { method, retryMs: 0 })).body as Answer;
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      if (error.details?.issues) throw faultsIn(file, error.details.issues as Issue[]);
      if (error.status !== 403) throw error;
      throw new Error(
        `${error.message} Set COUNTERSIGN_KEY to an owner's or admin's personal key with the scope rules:write, made in the console under API keys.`,
        { cause: error },
      );
    }
  };
}
