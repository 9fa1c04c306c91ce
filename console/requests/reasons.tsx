import { Info, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../ui/words";
import classes from "./card.module.css";
import type { Request } from "./request";
import { Summary } from "./summary";

const MOST_REASONS = 6;

/** Why it asks: the rule's reason, and then what each other marked part of a command would do. */
export function Reasons({ request: { reason, riskyParts, input } }: { request: Request }): ReactNode {
  const others = riskyParts.map((part) => part.reason).filter((other) => !reason.startsWith(other));
  const reasons = [...new Set([reason, ...others])];
  const rest = reasons.splice(MOST_REASONS).length;
  if (rest > 0) reasons.push(`${count(rest, "more part is", "more parts are")} marked below.`);
  return (
    <ul className={classes.why} aria-label="Why it asks">
      {Boolean(input.dangerouslyDisableSandbox) && (
        <li data-grave>
          <ShieldOff />
          It would run outside the sandbox, with all the files and the network of its machine.
        </li>
      )}
      {reasons.map((text) => (
        <li key={text}>
          <Info />
          <span>
            <Summary>{text}</Summary>
          </span>
        </li>
      ))}
    </ul>
  );
}
