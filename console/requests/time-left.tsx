import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { formatDuration, formatTime, useNow } from "../ui/time";
import type { Request } from "./request";

const URGENT_SECONDS = 60;

export function TimeLeft({ request: { expiresAt, autoApproveAt } }: { request: Request }): ReactNode {
  const deadline = autoApproveAt && autoApproveAt < expiresAt ? autoApproveAt : expiresAt;
  const seconds = Math.ceil((Date.parse(deadline) - useNow(500)) / 1000);
  const isCountdown = deadline !== expiresAt;
  return (
    <Text
      span
      inherit
      role="timer"
      title={formatTime(deadline)}
      c={isCountdown ? "brand" : seconds < URGENT_SECONDS ? "red" : undefined}
      fw={isCountdown ? 600 : undefined}
      style={{ fontVariantNumeric: "tabular-nums" }}
    >
      {isCountdown ? `Approves itself in ${formatDuration(seconds)}` : `${formatDuration(seconds)} left`}
    </Text>
  );
}
