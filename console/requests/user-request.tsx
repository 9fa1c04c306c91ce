import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { SCRIPT_MARK } from "../sessions/sample";
import { Prose, Safe } from "../ui/safe-text";
import { count } from "../ui/words";
import classes from "./card.module.css";
import { ShowRest } from "./parameters/long-text";
import type { Request } from "./request";

/** Three lines, of a hundred characters at most. */
const BEGINNING = /^(?:[^\n]{0,100}\n?){0,3}/u;

/** The person's own words, against which an approver can hold the call. */
export function UserRequest({ request: { requester, userRequest } }: { request: Request }): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const words = userRequest?.split(SCRIPT_MARK)[0]?.trim();
  if (!words) return null;
  const shown = isUnfolded ? words : BEGINNING.exec(words)![0].trimEnd();
  const rest = words.length - shown.length;
  return (
    <figure className={classes.asked}>
      <Text component="figcaption" size="xs" c="dimmed">
        <Safe>{`${requester?.displayName ?? "Someone"} asked for`}</Safe>
      </Text>
      <Prose>{shown}</Prose>
      {rest > 0 && <ShowRest rest={count(rest, "character")} onClick={() => setUnfolded(true)} />}
    </figure>
  );
}
