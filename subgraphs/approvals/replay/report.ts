import { houseCommandFor, narrowerHouseCommand } from "../../../policy";
import { Field, ID, Int, ObjectType, type RequestContext } from "../../../schema";
import { sql } from "../../../store";
import { type RecordedCall, recordedCalls, type Selection } from "./recorded";
import { inSlices } from "./slices";
import { newRanking, RuleSuggestion, suggestionsFrom } from "./suggestions";
import { addTo, QuestionTally, RANKED } from "./tally";

/** Keeps memory flat. The newest calls come first, so what is dropped has not asked lately. */
const MAX_COMMANDS = 10_000;
const MAX_NARROWER = 20;
/** A larger command is a script that no suggestion would cover, so it is only counted. */
const MAX_EFFECTS_BYTES = 8 * 1024;

@ObjectType("A rule that asks.")
class AskingRule extends QuestionTally {
  @Field(() => String, "Its id.") rule!: string;
}

@ObjectType("A program with one of its subcommands, and the questions that this alone would have ended.")
class NarrowerHouseCommand extends QuestionTally {
  @Field(() => String, "Its leading words.") command!: string;
}

@ObjectType(
  "A house command, with the questions that it alone would have ended. Replay it with `moreHouseCommands`.",
)
class SuggestedHouseCommand extends QuestionTally {
  @Field(() => String, "Its leading words.") command!: string;
  @Field(() => String, "The summary of the newest such call.") example!: string;
  @Field(() => [ID], "The profiles of the sessions that asked.") profileIds: string[] = [];
  @Field(
    () => [NarrowerHouseCommand],
    "For a program's name alone, which opens all that it does: what to take instead.",
  )
  narrower: NarrowerHouseCommand[] = [];
}

@ObjectType("What causes the most questions.")
export class QuestionReport {
  @Field(() => Int, "How many calls asked for permission, or would have in a session that only watches.")
  asked!: number;
  @Field(
    () => Int,
    "How many of those are in sessions that the caller does not see. They give no `commands`, and no argument to `suggestions`.",
  )
  unseen!: number;
  @Field(() => [AskingRule], `The ${RANKED} rules that asked most.`) rules!: AskingRule[];
  @Field(() => [SuggestedHouseCommand], `The ${RANKED} house commands that would end the most questions.`)
  commands!: SuggestedHouseCommand[];
  @Field(
    () => [RuleSuggestion],
    `The ${RANKED} additions to the team's rules that would end the most questions.`,
  )
  suggestions!: RuleSuggestion[];
}

function ranked<Tally extends QuestionTally>(tallies: Iterable<Tally>): Tally[] {
  return [...tallies].sort((a, b) => b.asked - a.asked || b.approved - a.approved).slice(0, RANKED);
}

function tallyNarrower({ command: wider, narrower }: SuggestedHouseCommand, call: RecordedCall): void {
  const command = narrowerHouseCommand(wider, call.effects, call.rules);
  if (command === null) return;
  const find = (): NarrowerHouseCommand | undefined => narrower.find((known) => known.command === command);
  if (!find() && narrower.length < MAX_NARROWER)
    narrower.push(Object.assign(new NarrowerHouseCommand(), { command }));
  const tally = find();
  if (tally) addTo(tally, call);
}

function tallyCommand(commands: Map<string, SuggestedHouseCommand>, call: RecordedCall): void {
  const command = houseCommandFor(call.effects, call.rules);
  if (command === null) return;
  if (!commands.has(command) && commands.size < MAX_COMMANDS) {
    commands.set(command, Object.assign(new SuggestedHouseCommand(), { command, example: call.summary }));
  }
  const tally = commands.get(command);
  if (!tally) return;
  addTo(tally, call);
  if (!tally.profileIds.includes(call.profileId)) tally.profileIds.push(call.profileId);
  tallyNarrower(tally, call);
}

export async function questionReport(ctx: RequestContext, selection: Selection): Promise<QuestionReport> {
  const rules = new Map<string, AskingRule>();
  const commands = new Map<string, SuggestedHouseCommand>();
  const ranking = await newRanking(ctx);
  const only = sql`(verdict = 'ask' OR would_ask) AND calls.kind <> 'question'`;
  const counts = { asked: 0, unseen: 0 };
  for await (const batch of recordedCalls(ctx, selection, { only, maxEffectsBytes: MAX_EFFECTS_BYTES })) {
    for await (const call of inSlices(batch)) {
      counts.asked++;
      const asking = rules.get(call.rule) ?? Object.assign(new AskingRule(), { rule: call.rule });
      rules.set(call.rule, asking);
      addTo(asking, call);
      if (!call.seen) counts.unseen++;
      if (call.redaction !== null) continue;
      ranking.add({ ...call, denied: call.cause === "person" });
      if (call.seen) tallyCommand(commands, call);
    }
  }
  const suggested = ranked(commands.values());
  for (const suggestion of suggested) suggestion.narrower = ranked(suggestion.narrower);
  const suggestions = await suggestionsFrom(ctx, ranking);
  return { ...counts, rules: ranked(rules.values()), commands: suggested, suggestions };
}
