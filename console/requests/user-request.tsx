import { Spoiler, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Prose, Safe } from "../ui/safe-text";
import { SCRIPT_MARK } from "../sessions/sample";
import classes from "./card.module.css";
import type { Request } from "./request";

const THREE_LINES_PX = 62;

/** The person's own words, against which an approver can hold the call. */
export function UserRequest({ request: { requester, userRequest } }: { request: Request }): ReactNode {
  const words = userRequest?.split(SCRIPT_MARK)[0]?.trim();
  if (!words) return null;
  return (
    <figure className={classes.asked}>
      <Text component="figcaption" size="xs" c="dimmed">
        <Safe>{`${requester?.displayName ?? "Someone"} asked for`}</Safe>
      </Text>
      <Spoiler maxHeight={THREE_LINES_PX} showLabel="Show all" hideLabel="Show less" transitionDuration={0}>
        <Prose>{words}</Prose>
      </Spoiler>
    </figure>
  );
}
