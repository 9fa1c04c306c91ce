import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";

/** Deliveries have no subscription, so the screen reads them again this often while it is shown. */
export const POLL = { refetchInterval: 2000 };

const STATES = {
  PENDING: { label: "Waiting", color: "blue" },
  DELIVERED: { label: "Delivered", color: "green" },
  FAILED: { label: "Failed", color: "red" },
  DROPPED: { label: "Dropped", color: "gray" },
};
const RETRYING = { label: "Retrying", color: "yellow" };

export function NoticeState({
  state,
  attempts,
}: {
  state: Schema<"NoticeState">;
  attempts: number;
}): ReactNode {
  const { label, color } = state === "PENDING" && attempts > 0 ? RETRYING : STATES[state];
  return (
    <Badge color={color} flex="none">
      {label}
    </Badge>
  );
}
