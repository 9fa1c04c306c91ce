import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";

type Look = [label: string, color: string];

const STATES: Record<Schema<"CallState">, Look> = {
  PENDING: ["Pending", "yellow"],
  APPROVED: ["Approved", "blue"],
  STARTED: ["Running", "blue"],
  EXECUTED: ["Executed", "green"],
  FAILED: ["Failed", "red"],
  UNKNOWN: ["Unknown", "yellow"],
  DENIED: ["Denied", "red"],
};

const CAUSES: Partial<Record<Schema<"DenialCause">, Look>> = {
  EXPIRED: ["Expired", "gray"],
  CANCELLED: ["Cancelled", "gray"],
};

interface StateProps {
  state: Schema<"CallState">;
  cause?: Schema<"DenialCause"> | null;
  kind?: Schema<"RequestKind">;
}

export function StateBadge({ state, cause, kind }: StateProps): ReactNode {
  const wasAnswered = kind === "QUESTION" && ["APPROVED", "STARTED", "EXECUTED"].includes(state);
  const [label, color] = wasAnswered ? ["Answered", "green"] : ((cause && CAUSES[cause]) ?? STATES[state]);
  return (
    <Badge color={color} flex="none">
      {label}
    </Badge>
  );
}
