import type { LockedCall } from "./call";
import { canMove } from "./moves";

export function secondsAfter(time: Date, seconds: number): Date {
  return new Date(time.getTime() + seconds * 1000);
}

export function hasPassed(deadline: Date | null, { now }: LockedCall): boolean {
  return deadline !== null && deadline <= now;
}

export function hasExpired(call: LockedCall): boolean {
  return canMove(call, "expire") && hasPassed(call.expiresAt, call);
}
