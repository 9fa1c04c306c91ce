import { type Actor, automaticActor } from "../../../schema";
import type { LockedSession } from "../../sessions";

export function byPolicy({ row }: LockedSession): Actor {
  return automaticActor("policy", row.workspaceId);
}

export function byRunner({ row }: LockedSession): Actor {
  return automaticActor("runner", row.id);
}
