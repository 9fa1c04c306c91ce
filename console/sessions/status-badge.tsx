import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";

export const STATUSES = {
  NEEDS_INPUT: { label: "Needs input", color: "yellow", counted: "needsInput" },
  RUNNING: { label: "Running", color: "blue", counted: "running" },
  QUEUED: { label: "Queued", color: "gray", counted: "queued" },
  IDLE: { label: "Idle", color: "green", counted: "idle" },
  FAILED: { label: "Failed", color: "red", counted: "failed" },
  STOPPED: { label: "Ended", color: "gray", counted: "stopped" },
} as const satisfies Record<Schema<"SessionStatus">, unknown>;

interface StatusProps {
  status: Schema<"SessionStatus">;
  admissionState: Schema<"AdmissionState">;
}

export function StatusBadge({ status, admissionState }: StatusProps): ReactNode {
  const { label, color } =
    admissionState === "PAUSED" ? { label: "Paused", color: "gray" } : STATUSES[status];
  return (
    <Badge color={color} flex="none">
      {label}
    </Badge>
  );
}
