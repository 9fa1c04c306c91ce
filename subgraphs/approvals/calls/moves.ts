import type { CallState, DenialCause } from "../../sessions";

export const UNSTARTED: CallState[] = ["pending", "approved"];

interface Move {
  from: CallState[];
  to: CallState;
  cause?: DenialCause;
}

/**
 * The life of a call, which starts once at most. `overrun` starts nothing: it records a call that ran on a Yes in
 * the terminal before its denial arrived, and its result follows in the same transaction.
 */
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
  overrun: { from: ["pending", "denied"],  to: "started" },
  lose:    { from: ["started"],            to: "unknown" },
} satisfies Record<string, Move>;

export type MoveName = keyof typeof MOVES;

export function moveNamed(name: MoveName): Move {
  return MOVES[name];
}

export function canMove({ state }: { state: CallState }, name: MoveName): boolean {
  return moveNamed(name).from.includes(state);
}
