// Operator commands use the API like anyone else, with a token that only a reader of the data folder has.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "../settings";
import { createLog, type ServerOptions, settingsFrom } from "./server-options";

interface Access {
  url: string;
  token: string;
}

export type OperatorGraphql = <Data>(query: string, variables?: object) => Promise<Data>;

function accessFile(dataDir: string): string {
  return join(dataDir, "operator.json");
}

export function offerToOperator(dataDir: string, access: Access): Promise<void> {
  return writeFile(accessFile(dataDir), JSON.stringify(access), { mode: 0o600 });
}

function graphqlAt({ url, token }: Access): OperatorGraphql {
  return async <Data>(query: string, variables?: object) => {
    const response = await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = (await response.json()) as { data: Data; errors?: { message: string }[] };
    if (errors) throw new Error(errors.map(({ message }) => message).join(" "));
    return data;
  };
}

/** The server of this data folder, if it runs. The embedded database is locked while it does. */
async function runningServer(dataDir: string): Promise<Access | null> {
  if (!existsSync(accessFile(dataDir))) return null;
  const access = JSON.parse(await readFile(accessFile(dataDir), "utf8")) as Access;
  const answer = await fetch(`${access.url}/healthz`, { signal: AbortSignal.timeout(5000) }).catch(
    () => null,
  );
  return answer?.ok ? access : null;
}

async function startOwnGateway(settings: Settings): Promise<Access & { stop: () => Promise<void> }> {
  const { DATABASE_URL, COUNTERSIGN_DATA, PORT } = settings;
  if (!DATABASE_URL && !existsSync(COUNTERSIGN_DATA)) {
    throw new Error(
      `There is no data folder at ${COUNTERSIGN_DATA}. Give the server's with --data, or set DATABASE_URL.`,
    );
  }
  const { startGateway } = await import("../gateway/start");
  const { inOneProcess } = await import("../gateway/subgraphs");
  const { newSecret } = await import("../schema/authentication");
  const token = newSecret("other").secret;
  const baseUrl = settings.baseUrl || `http://127.0.0.1:${PORT}`;
  const own = {
    ...inOneProcess(settings),
    HOST: "127.0.0.1",
    PORT: 0,
    baseUrl,
    operatorToken: token,
  };
  return { ...(await startGateway(own, await createLog("error"))), token };
}

/** Does the work through the running server or, with none, through a gateway that lasts as long as the work. */
export async function withOperator<Result>(
  options: ServerOptions,
  work: (graphql: OperatorGraphql) => Promise<Result>,
): Promise<Result> {
  const settings = await settingsFrom(options);
  // DATABASE_URL alone must never lead to the server of a data folder that happens to be here.
  const running =
    settings.DATABASE_URL && !options.data ? null : await runningServer(settings.COUNTERSIGN_DATA);
  if (running) return work(graphqlAt(running));
  const own = await startOwnGateway(settings);
  return work(graphqlAt(own)).finally(own.stop);
}
