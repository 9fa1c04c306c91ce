import { localFiles } from "../../policy";
import type { Context } from "./context";
import { Confinement } from "./confinement";
import type { StartedCall } from "./session-files";

/** A pipe into `tail` hides a failure's exit code, but not these. */
const SOUNDS_OF_WALLS =
  /read-only file system|EROFS|network is unreachable|ENETUNREACH|EAI_AGAIN|ENOTFOUND|ENOTCACHED|could not resolve|failure in name resolution|resource busy|EBUSY/i;

/** Looks for protected paths that a call of a confined session has made, and returns what the model should know. */
export function afterConfined(
  { place, launcher, offered, madePaths = [] }: StartedCall & Required<Pick<StartedCall, "place">>,
  isError: boolean,
  output: string,
  context: Context,
): string | undefined {
  const confinement = new Confinement(context, localFiles(place));
  if (offered && !launcher) confinement.accept(madePaths);
  if (!launcher?.confines) return undefined;

  const made = confinement.madePaths();
  const advice = [
    (isError || SOUNDS_OF_WALLS.test(output)) &&
      "Countersign ran this command confined: with no network, no secret files or credentials, and no writing outside " +
        "the workspace or to protected paths. It has a localhost of its own, so start a server and its client in one " +
        `command. If it failed for one of those reasons, and only then, ${context.adapter.shell?.wayOut}. That asks the user.`,
    made.length > 0 &&
      `It made or replaced the protected path ${made.join(", ")}, so the next call asks the user.`,
  ];
  return advice.filter(Boolean).join(" ") || undefined;
}
