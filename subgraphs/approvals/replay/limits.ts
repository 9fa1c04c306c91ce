// What a file's limits would have held as each recorded call came. A limit that was in force for the call starts from
// the count that the gate recorded, which neither racing calls nor erased ones can shift. Any other is counted here.
import { isDeepStrictEqual } from "node:util";
import type { Decision } from "../../../policy";
import type { Met, Rule, RuleSet, Usage } from "../../../policy/team-rules";
import type { Limit } from "../team-rules/limits";
import type { PastCall } from "./history";

/** Amounts that each count until a time. Almost all leave in the order that they came. */
class Window {
  private readonly entries: { until: number; amount: number }[] = [];
  private first = 0;
  private total = 0;

  add(amount: number, until: number): void {
    const place = Math.max(this.first, this.entries.findLastIndex((entry) => entry.until <= until) + 1);
    this.entries.splice(place, 0, { until, amount });
    this.total += amount;
  }

  totalAt(now: number): number {
    for (let entry; (entry = this.entries[this.first]) && entry.until <= now; this.first++)
      this.total -= entry.amount;
    return this.total;
  }
}

function keyOf({ by }: Limit, { session, ruleFacts, creator }: PastCall): string | null {
  const person = (ruleFacts?.person ?? creator)?.email || session.createdByKeyId;
  return { workspace: null, agent: session.agentId, person, session: session.id }[by];
}

/** When a call with this verdict leaves the window. One that asked leaves early if it was then denied. */
function countsUntil({ per }: Limit, call: PastCall, verdict: Decision["verdict"]): number {
  const start = Number(call.createdAt);
  if (verdict === "deny") return start;
  const wasDenied = verdict === call.verdict && call.state === "denied" && call.decidedAt;
  return Math.min(start + per * 1000, wasDenied ? Number(call.decidedAt) : Infinity);
}

const counted = ({ id, tools, agents, when, limit }: Rule): unknown => ({ id, tools, agents, when, limit });

export class ReplayedLimits {
  /** For each limit and key: all its calls, and how they differ from those that the gate counted. */
  private readonly windows = new Map<string, { all: Window; difference: Window }>();

  /** `inForce` are the rules that judged the call. */
  usageFor(call: PastCall, met: Met[], inForce: RuleSet | null): Usage {
    const now = Number(call.createdAt);
    const used = met.flatMap(({ rule }) => {
      if (!rule.limit) return [];
      const { all, difference } = this.windowsOf(rule.id, rule.limit, call);
      const before = inForce?.rules.find(({ id }) => id === rule.id);
      const isSame = before && isDeepStrictEqual(counted(before), counted(rule));
      const recorded = isSame ? call.ruleFacts?.usage?.[rule.id] : undefined;
      return [[rule.id, recorded === undefined ? all.totalAt(now) : recorded + difference.totalAt(now)]];
    });
    return Object.fromEntries(used) as Usage;
  }

  count(call: PastCall, met: Met[], verdict: Decision["verdict"]): void {
    for (const { rule, amount } of met) {
      const { id, limit } = rule;
      if (!limit) continue;
      const { all, difference } = this.windowsOf(id, limit, call);
      if (verdict !== "deny") all.add(amount, countsUntil(limit, call, verdict));
      if (verdict === call.verdict) continue;
      difference.add(amount, countsUntil(limit, call, verdict));
      difference.add(-amount, countsUntil(limit, call, call.verdict));
    }
  }

  private windowsOf(id: string, limit: Limit, call: PastCall): { all: Window; difference: Window } {
    const key = `${id} ${keyOf(limit, call)}`;
    const windows = this.windows.get(key) ?? { all: new Window(), difference: new Window() };
    this.windows.set(key, windows);
    return windows;
  }
}
