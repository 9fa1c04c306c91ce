import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { sentenceCase } from "../ui";
import type { Profile } from "./catalog";

/** Marks a profile that is no longer fit for everything. */
export function StateBadge({ profile: { state } }: { profile: Profile }): ReactNode {
  return (
    state !== "USABLE" && (
      <Badge color={state.endsWith("BLOCKED") ? "red" : "gray"}>{sentenceCase(state)}</Badge>
    )
  );
}
