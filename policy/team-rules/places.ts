// Who must approve when several rules ask, and whether those who have approved are enough.
import {
  type Escalation,
  type Group,
  isSameTeam,
  type ApproverPlace,
  type RuleMatch,
  type TeamQuestion,
} from "./types";

export function questionOf(asking: RuleMatch[]): TeamQuestion {
  const lives = asking.flatMap(({ expiresSeconds }) => expiresSeconds ?? []);
  return {
    rules: asking.map(({ id }) => id),
    places: placesOf(asking),
    escalations: distinct(asking.flatMap(({ escalate }) => escalate ?? [])),
    ...(lives.length > 0 && { expiresSeconds: Math.min(...lives) }),
  };
}

/** A group that is named twice needs its larger count. A rule that names no one is met by those whom others name. */
function placesOf(asking: RuleMatch[]): ApproverPlace[] {
  const named = asking.flatMap((rule) => (rule.approvers ?? []).map((group) => ({ ...group, rule })));
  const needs =
    named.length > 0 ? named : asking.map((rule) => ({ count: 1, rule }) as (typeof named)[number]);
  const groups = needs.filter(
    (need, index) => needs.findIndex((other) => isSameGroup(need, other)) === index,
  );
  return groups.flatMap((group) => {
    const ofGroup = needs.filter((need) => isSameGroup(need, group));
    return Array.from(
      { length: Math.max(...ofGroup.map(({ count }) => count)) },
      (_, filled): ApproverPlace => {
        // One rule's escalation must not fill a place that another rule demands without it.
        const escalations = ofGroup.filter(({ count }) => count > filled).map(({ rule }) => rule.escalate);
        const standIn = escalations.every((each) => each !== undefined) ? distinct(escalations) : [];
        return { ...(group.team && { team: group.team }), ...(group.role && { role: group.role }), standIn };
      },
    );
  });
}

function isSameGroup(left: Group, right: Group): boolean {
  return left.role === right.role && isSameTeam(left.team, right.team);
}

function distinct(escalations: Escalation[]): Escalation[] {
  const byKey = new Map(escalations.map((each) => [`${each.afterSeconds} ${each.team.toLowerCase()}`, each]));
  return [...byKey.values()].sort((left, right) => left.afterSeconds - right.afterSeconds);
}

/**
 * Gives each place one person, and as many places as can be filled. `eligible` lists the places that each person
 * may fill, and someone in two teams moves over for one who is in only one. Returns each place's person, by index.
 */
export function fillPlaces(places: number, eligible: number[][]): (number | null)[] {
  const holders = Array<number | null>(places).fill(null);
  function seat(person: number, tried: Set<number>): boolean {
    const own = eligible[person] ?? [];
    const free = own.filter((place) => holders[place] === null);
    return [...free, ...own].some((place) => {
      if (tried.has(place)) return false;
      tried.add(place);
      const holder = holders[place] ?? null;
      if (holder !== null && !seat(holder, tried)) return false;
      holders[place] = person;
      return true;
    });
  }
  eligible.forEach((_, person) => seat(person, new Set()));
  return holders;
}

/** How many more people must approve: one for each open place, and enough to make the call's own number. */
export function approvalsLeft(places: number, approvals: number, eligible: number[][]): number {
  const open = fillPlaces(places, eligible).filter((holder) => holder === null).length;
  return Math.max(open, approvals - eligible.length);
}
