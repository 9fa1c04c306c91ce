import type { CallState, DenialCause } from "../../sessions";

export const UNSTARTED: CallState[] = ["pending", "approved"];

interface Move {
  from: CallState[];
  to: CallState;
  cause?: DenialCause;
}

/** The life of a call. Nothing leads back to `approved` or `started`, so a call starts once at most. */
// prettier-ignore
export const MOVES = {
  approve: { from: ["pending"],            to: "approved" },
  deny:    { from: ["pending"],            to: "denied", cause: "person" },
  expire:  { from: UNSTARTED,              to: "denied", cause: "expired" },
  refuse:  { from: UNSTARTED,              to: "denied", cause: "policy" },
  cancel:  { from: UNSTARTED,              to: "denied", cause: "cancelled" },
  start:   { from: ["approved"],           to: "started" },
  succeed: { from: ["started", "unknown"], to: "executed" },
  fail:    { from: ["started", "unknown"], to: "failed" },
  lose:    { from: ["started"],            to: "unknown" },
} satisfies Record<string, Move>;

export type MoveName = keyof typeof MOVES;

export function moveNamed(name: MoveName): Move {
  return MOVES[name];
}

export function canMove({ state }: { state: CallState }, name: MoveName): boolean {
  return moveNamed(name).from.includes(state);
}
