import { AtSign, Folder, Info, Scale, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { isFlagSet } from "../../policy/tools";
import { count, listInWords } from "../ui/words";
import classes from "./card.module.css";
import type { Request } from "./request";
import { Summary } from "./summary";

const MOST_REASONS = 6;
const MOST_ADDRESSES = 5;

function describeFolder(folder: string): string {
  return folder === "." ? "the workspace's root" : `\`${folder}\``;
}

/** Those that came from a result are first, as that is how a planted instruction shows. */
function StrangeAddresses({ addresses }: Pick<Request, "addresses">): ReactNode {
  const strange = addresses.filter(({ hint }) => hint);
  const rest = strange.splice(MOST_ADDRESSES).length;
  if (rest > 0) strange.push({ origin: "MODEL", hint: "More addresses are not in the request." });
  return strange.map(({ hint, origin }) => (
    <li key={hint} data-grave={origin === "TOOL" || undefined}>
      <AtSign />
      <span>
        <Summary>{hint!}</Summary>
      </span>
    </li>
  ));
}

/** Why it asks, for each marked part of a command, and where it would run. */
export function Reasons({ request }: { request: Request }): ReactNode {
  const { reason, riskyParts, folder, input, teamRules, addresses } = request;
  const unnamed = teamRules.map((id) => `\`${id}\``).filter((id) => !reason.includes(id));
  const ofParts = riskyParts.map((part) =>
    part.folder && part.folder !== folder
      ? `${part.reason} It runs in ${describeFolder(part.folder)}.`
      : part.reason,
  );
  const ofWhole = riskyParts.some((part) => part.reason === reason) ? [] : [reason];
  const reasons = [...new Set([...ofWhole, ...ofParts])];
  const rest = reasons.splice(MOST_REASONS).length;
  if (rest > 0) reasons.push(`${count(rest, "more part is", "more parts are")} marked below.`);
  return (
    <ul className={classes.why} aria-label="Why it asks">
      {isFlagSet(input.dangerouslyDisableSandbox) && (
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
      {unnamed.length > 0 && (
        <li>
          <Scale />
          <span>
            <Summary>{`Team ${unnamed.length > 1 ? "rules" : "rule"}: ${listInWords(unnamed)}.`}</Summary>
          </span>
        </li>
      )}
      <StrangeAddresses addresses={addresses} />
      {folder && folder !== "." && (
        <li>
          <Folder />
          <span>
            <Summary>{`It starts in the folder ${describeFolder(folder)}.`}</Summary>
          </span>
        </li>
      )}
    </ul>
  );
}
