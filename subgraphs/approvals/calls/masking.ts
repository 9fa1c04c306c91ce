// An approver sees a call's exact input, and the call keeps a masked one to take its place when it ends.
import type { Effects } from "../../../policy";
import { enumType, type ValueOf } from "../../../schema";
import { json, sql } from "../../../store";
import { MASK, maskFragments, maskWhole } from "../../access-control";
import type { LockedSession } from "../../sessions";
import { callHooks } from "./hooks";
import type { Call } from "./call";

export const Redaction = enumType("Redaction", "Why a call's input is no longer the exact one.", {
  masked: "It held secrets, which were masked when the call ended.",
  expired: "It was removed at the end of the workspace's retention.",
  erased: "Its session was erased.",
});
export type Redaction = ValueOf<typeof Redaction>;

export interface PendingMask extends Partial<Pick<Call, "input" | "answers">> {
  /** What the input holds, to be taken out of all that quotes it. Null if there is too much to keep. */
  secrets?: string[] | null;
}

/** All that a late report still needs, to tell whether the call read a secret. */
function kindsAlone({ version, tool, parts }: Effects): Effects {
  const kinds = new Set(parts.flatMap(({ effects }) => effects.map(({ kind }) => kind)));
  const effects = [...kinds].map((kind) => ({ kind, subject: "" }));
  return { version, tool, parts: [{ text: "", words: [], effects }] };
}

function withMaskedInput(call: Call, input: Call["input"], secrets: string[] | null): Partial<Call> {
  const quoting = (text: string): string => (secrets ? maskFragments(text, secrets) : MASK);
  const { result } = call;
  const { team } = call.rules;
  return {
    input,
    redaction: "masked",
    effects: kindsAlone(call.effects),
    rules: {
      ...call.rules,
      classification: undefined,
      inputFault: undefined,
      team: team && {
        ...team,
        matches: team.matches.map((match) => ({ ...match, reason: quoting(match.reason) })),
      },
    },
    span: null,
    answers:
      call.answers?.map((answer) => ({
        ...answer,
        question: quoting(answer.question),
        selected: answer.selected.map(quoting),
      })) ?? null,
    summary: quoting(call.summary),
    reason: quoting(call.reason),
    result: result && {
      ...result,
      content: call.cause === "policy" ? quoting(result.content) : maskWhole(result.content, secrets ?? []),
    },
    exact: call.turnId === null ? null : { input: call.input, result: call.exact?.result ?? result },
  };
}

/** Does nothing until the call has ended. */
export function applyMask<Row extends Call>(session: LockedSession, call: Row): Row {
  if (!call.masked || !call.result) return call;
  const { input, secrets = null, answers = call.answers } = call.masked;
  const answered = { ...call, answers, masked: null };
  const masked = { ...answered, ...(input && withMaskedInput(answered, input, secrets)) };
  session.tx.enqueue(sql`
    UPDATE calls SET input = ${json(masked.input)}, redaction = ${masked.redaction}, effects = ${json(masked.effects)},
      rules = ${json(masked.rules)}, span = ${json(masked.span)}, summary = ${masked.summary}, reason = ${masked.reason},
      result = ${json(masked.result)}, answers = ${json(masked.answers)}, exact = ${json(masked.exact)}, masked = NULL
    WHERE id = ${call.id}`);
  if (input) for (const hooks of callHooks) hooks.textChanged?.(session, [call.id]);
  return masked;
}

export function maskWhenEnded<Row extends Call>(session: LockedSession, call: Row, more: PendingMask): Row {
  const masked = { ...call.masked, ...more };
  if (!call.result) session.tx.enqueue(sql`UPDATE calls SET masked = ${json(masked)} WHERE id = ${call.id}`);
  return applyMask(session, { ...call, masked });
}

/** Only a worker that takes up a running turn needs the exact text of its calls. */
export function forgetExactCalls({ tx, row }: LockedSession): void {
  tx.enqueue(sql`UPDATE calls SET exact = NULL WHERE session_id = ${row.id} AND exact IS NOT NULL`);
}
