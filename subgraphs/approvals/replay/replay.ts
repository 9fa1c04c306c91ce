import { decide, type Decision } from "../../../policy";
import { enumType, Field, ID, Int, ObjectType, type RequestContext } from "../../../schema";
import { type Draft, redraft } from "./draft";
import { type RecordedCall, recordedCalls } from "./recorded";
import { inSlices } from "./slices";

export const EXAMPLES = 100;

type Verdict = Decision["verdict"];
const Verdict = enumType<Verdict>("Verdict", "What the rules make of a call.", {
  allow: "It runs.",
  ask: "It waits for a person.",
  deny: "It is refused.",
  classify: "It would go to the classifier, which was never asked about it.",
});

@ObjectType("How many calls would go from one verdict to another.")
class VerdictShift {
  @Field(() => Verdict, "The recorded verdict.") from!: Verdict;
  @Field(() => Verdict, "The new one.") to!: Verdict;
  @Field(() => Int, "How many.") count!: number;
}

@ObjectType("A call that would get another verdict.")
class ChangedCall {
  @Field(() => ID, "The call's id, which is also its request's if it asked.") callId!: string;
  @Field(() => ID, "Its session.") sessionId!: string;
  @Field(() => String, "The tool.") tool!: string;
  @Field(() => String, "Its summary.") summary!: string;
  @Field(() => Verdict, "The recorded verdict.") from!: Verdict;
  @Field(() => Verdict, "The new one.") to!: Verdict;
  @Field(() => String, "The rule that would decide.") rule!: string;
  @Field(() => String, "Its reason.") reason!: string;
}

@ObjectType("What a change would have done to recorded calls. Nothing was run.")
export class Replay {
  @Field(() => Int, "How many calls were replayed.") total = 0;
  @Field(() => Int, "How many more were not, as their input has been masked or removed.") skipped = 0;
  @Field(() => Int, "How many would get another verdict.") changed = 0;
  @Field(() => Int, "How many of those are in sessions that the caller does not see.") changedUnseen = 0;
  @Field(() => [VerdictShift], "All of those, by their old and new verdict.") shifts: VerdictShift[] = [];
  @Field(() => [ChangedCall], `The newest ${EXAMPLES} of those that the caller sees.`) calls: ChangedCall[] =
    [];
}

export function countChange(
  replayed: Replay,
  call: Pick<RecordedCall, "id" | "sessionId" | "tool" | "summary" | "verdict" | "seen">,
  { verdict: to, rule, reason }: Decision,
): void {
  const { id: callId, sessionId, tool, summary, verdict: from } = call;
  replayed.changed++;
  const shift = replayed.shifts.find((known) => known.from === from && known.to === to);
  if (shift) shift.count++;
  else replayed.shifts.push({ from, to, count: 1 });
  if (!call.seen) replayed.changedUnseen++;
  else if (replayed.calls.length < EXAMPLES)
    replayed.calls.push({ callId, sessionId, tool, summary, from, to, rule, reason });
}

export async function replay(ctx: RequestContext, draft: Draft): Promise<Replay> {
  const rulesOf = await redraft(ctx, draft);
  const replayed = new Replay();
  for await (const batch of recordedCalls(ctx, draft)) {
    const whole = batch.filter(({ redaction }) => redaction === null);
    replayed.total += whole.length;
    replayed.skipped += batch.length - whole.length;
    for await (const call of inSlices(whole)) {
      const decision = decide(call.effects, await rulesOf(call));
      if (decision.verdict !== call.verdict) countChange(replayed, call, decision);
    }
  }
  return replayed;
}
