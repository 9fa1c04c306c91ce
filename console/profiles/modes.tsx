import type { ReactNode } from "react";
import type { Schema } from "../api/graphql";
import { type ChoiceWords, Hint } from "../ui";

export type Mode = Schema<"PermissionMode">;

export const MODES: ChoiceWords<Mode> = {
  PLAN: { label: "Plan", description: "Only reading runs. All else asks." },
  DEFAULT: {
    label: "Default",
    description: "Reading, editing, testing and git in the workspace run. All else asks.",
  },
  ACCEPT_EDITS: {
    label: "Accept edits",
    description: "As Default, and moving, copying and removing files in the workspace runs too.",
  },
  AUTO: {
    label: "Auto",
    description: "As Default, but a model allows or denies the rest in a person's place.",
  },
  BYPASS_PERMISSIONS: { label: "Bypass permissions", description: "Every built-in call runs." },
  DONT_ASK: { label: "Don't ask", description: "As Default, but what would ask is denied." },
};

/** What someone who chooses this mode might not expect. */
export function ModeWarning({
  mode,
  classifierAvailable,
}: {
  mode: Mode;
  classifierAvailable: boolean;
}): ReactNode {
  if (mode === "BYPASS_PERMISSIONS")
    return <Hint warning>In this mode nobody is asked before any shell command.</Hint>;
  if (mode !== "AUTO" || classifierAvailable) return null;
  return (
    <Hint warning>
      This server has no classifier key, so Auto denies every call that Default would ask about. Set
      ANTHROPIC_API_KEY on the server, or choose another mode.
    </Hint>
  );
}

export const ENGINES: ChoiceWords<Schema<"ModelConnection">> = {
  ANTHROPIC: { label: "Claude", description: "Through the Claude Agent SDK, with the worker's API key." },
  FAKE_MESSAGES: {
    label: "Scripted",
    description: "Plays a script in the message, for trials and tests. It costs nothing.",
  },
};
