import type { Api } from "./api";
import { columns, dim, say, styled } from "./screen";

const SUMMARY_LENGTH = 38;

interface Entry {
  id: string;
  action: string;
  actor: { display_name: string | null };
  call_id: string | null;
  call: { summary: string } | null;
  detail: { verdict?: string };
  hash: string;
}

function shortened(summary: string): string {
  return summary.length > SUMMARY_LENGTH ? summary.slice(0, SUMMARY_LENGTH).replace(/,? \S*$/, "…") : summary;
}

/** A call's line, from its entries: the first is its verdict, and the last its outcome. */
function lineFor(entries: Entry[]): string[] {
  const [first, last] = [entries[0], entries.at(-1)];
  const isAllowed =
    first?.detail.verdict === "allow" || entries.some(({ action }) => action === "call_approved");
  const answers = entries.filter(({ action }) => action === "answer");
  const who = answers.map(({ actor }) => actor.display_name).join(" and ") || "policy";
  return [
    shortened(first?.call?.summary ?? ""),
    isAllowed ? styled("green", `allowed by ${who}`) : styled("red", `denied by ${who}`),
    isAllowed ? (last?.action.replace("call_", "") ?? "") : "never ran",
  ];
}

/** Shows who allowed what, as the audit log has it. */
export async function showRecord(api: Api, sessionId: string): Promise<void> {
  const query = `session_id=${sessionId}&action=call_*,answer&order=oldest_first`;
  const { items } = await api.send<{ items: Entry[] }>("GET", `/v1/audit?${query}`);
  const callIds = [...new Set(items.flatMap(({ call_id }) => call_id ?? []))];
  const lines = callIds.map((id) => lineFor(items.filter(({ call_id }) => call_id === id)));
  say(...columns([["Call", "Decision", "Outcome"].map(dim), ...lines]));
  const last = items.at(-1);
  say(
    "",
    dim(`Each entry is sealed into a hash chain. Entry ${last?.id} has the hash ${last?.hash.slice(0, 12)}…`),
  );
}
