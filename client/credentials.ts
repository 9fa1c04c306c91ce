import { join } from "node:path";
import { CountersignError, isObject, parseJson } from "./http";
import { configFolder, readIfPresent, writePrivate } from "./private-files";

export interface Credentials {
  url: string;
  key: string;
}

const credentialsPath = () => join(configFolder(), "credentials.json");
const notConfigured = (message: string) => new CountersignError(message, "NOT_CONFIGURED");

export function isLoopback(url: string): boolean {
  return /^(https?:\/\/)?(localhost|127(\.\d+){3}|\[::1\])(:|\/|$)/.test(url.toLowerCase());
}

/** A server's address as a person types it, in the one form that is stored and compared. */
export function serverUrl(typed: string): string {
  const text = typed.trim();
  const full = text.includes("://") ? text : `${isLoopback(text) ? "http" : "https"}://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
    throw notConfigured("The server's address must look like https://countersign.example.com.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** What the caller gives, else the environment, else what `countersign login` stored. */
export function findCredentials(given: Partial<Credentials> = {}): Credentials {
  const typedUrl = given.url ?? process.env.COUNTERSIGN_URL?.trim();
  const url = typedUrl && serverUrl(typedUrl);
  const key = (given.key ?? process.env.COUNTERSIGN_KEY)?.trim();
  if (key && /[^!-~]/.test(key))
    throw notConfigured("The key has a space or another character that no key has.");
  if (url && key) return { url, key };

  const stored = storedCredentials();
  if (!stored) {
    throw notConfigured(
      `Not logged in: there is no ${credentialsPath()}. ` +
        "Run `countersign login`, or set COUNTERSIGN_URL and COUNTERSIGN_KEY.",
    );
  }
  if (url && url !== stored.url) {
    throw notConfigured(`The stored key is for ${stored.url}. Set COUNTERSIGN_KEY, or log in to ${url}.`);
  }
  return { url: stored.url, key: key || stored.key };
}

export function storeCredentials(credentials: Credentials): string {
  writePrivate(credentialsPath(), `${JSON.stringify(credentials, null, 2)}\n`);
  return credentialsPath();
}

function storedCredentials(): Credentials | undefined {
  const text = readIfPresent(credentialsPath());
  if (text === undefined) return undefined;
  const stored = parseJson(text);
  if (!isObject(stored) || typeof stored.url !== "string" || typeof stored.key !== "string") {
    throw notConfigured(`${credentialsPath()} is damaged. Run \`countersign login\` again.`);
  }
  return { url: serverUrl(stored.url), key: stored.key };
}
