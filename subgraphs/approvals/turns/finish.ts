import { z } from "zod";
import {
  between,
  ByCredential,
  Check,
  Ctx,
  enumType,
  Field,
  ID,
  Input,
  InputType,
  Int,
  Mutation,
  OPTIONAL,
  type RequestContext,
  Resolver,
  type ValueOf,
} from "../../../schema";
import { sql, topics } from "../../../store";
import {
  changeSession,
  endTurn,
  heldTurn,
  type LockedSession,
  releaseLapsedLease,
  type Turn,
  type TurnEnding,
} from "../../sessions";
import { byPolicy, cancelUnstarted, loseStarted } from "../calls/move-call";
import { sessionSweep } from "../session-sweep";

/** A turn that kills each worker that takes it must not do so for ever. */
const MAX_ATTEMPTS = 25;

const TurnOutcome = enumType("TurnOutcome", "Internal: how a worker's turn ended.", {
  completed: "The agent replied.",
  failed: "The engine failed.",
  interrupted: "The worker stopped it, as it was told to.",
});

const tokenCount = between(0, 2 ** 30);

@InputType("Internal: the end of the worker's turn.")
class FinishTurnInput implements TurnEnding {
  @Field(() => TurnOutcome, "How it ended.")
  outcome!: ValueOf<typeof TurnOutcome>;

  @Field(() => String, "The agent's closing text, or the cause of the failure.")
  text!: string;

  @Field(() => String, "Why it ended, if the outcome does not say.", OPTIONAL)
  terminalReason?: string | null;

  @Field(() => Int, "Tokens that the model read.", OPTIONAL)
  @Check(tokenCount)
  inputTokens?: number | null;

  @Field(() => Int, "Tokens that the model wrote.", OPTIONAL)
  @Check(tokenCount)
  outputTokens?: number | null;

  @Field(() => String, "The estimated cost in US dollars, as a decimal.", OPTIONAL)
  @Check(z.string().regex(/^\d{1,9}(\.\d{1,12})?$/, "must be a decimal number"))
  costUsd?: string | null;
}

async function finish(session: LockedSession, turn: Turn, ending: TurnEnding): Promise<void> {
  const ofTurn = sql`turn_id = ${turn.id}`;
  await cancelUnstarted(session, byPolicy(session), "its turn ended", ofTurn);
  await loseStarted(session, ofTurn);
  await endTurn(
    session,
    turn,
    turn.interrupted ? { ...ending, outcome: "interrupted", terminalReason: null } : ending,
  );
}

@Resolver()
export class FinishTurnResolver {
  @Mutation(() => ID, "Internal: ends the worker's turn and its lease, and gives the turn's id.")
  @ByCredential("lease_token")
  finishTurn(
    @Input(() => FinishTurnInput) input: FinishTurnInput,
    @Ctx() ctx: RequestContext,
  ): Promise<number> {
    return ctx.store.transaction((tx) =>
      changeSession(tx, ctx.runner, async (session) => {
        const turn = await heldTurn(session, ctx.runner);
        await finish(session, turn, input);
        return turn.id;
      }),
    );
  }
}

/** What the lost worker had started is `unknown`. Its open requests stay open for the next one. */
async function recover(session: LockedSession): Promise<void> {
  const turn = await releaseLapsedLease(session);
  if (!turn) return;
  if (turn.interrupted || turn.attempts >= MAX_ATTEMPTS) {
    return finish(session, turn, { outcome: "outcome_unknown", text: "The turn's worker was lost." });
  }
  await loseStarted(session, sql`turn_id = ${turn.id}`);
  session.tx.wake(topics.turns);
}

export const recoverLapsedTurns = sessionSweep({
  name: "recover lapsed turns",
  everyMs: 500,
  due: sql`
    SELECT workspace_id, session_id FROM turns
    WHERE state = 'running' AND coalesce(lease_expires_at <= now(), interrupted)`,
  settle: recover,
});
