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
import { mask } from "../../access-control";
import { changeSession, heldTurn, type TurnEnding } from "../../sessions";
import { finishTurn } from "./finish-turn";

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

@Resolver()
export class FinishTurnResolver {
  @Mutation(() => ID, "Internal: ends the worker's turn and its lease, and gives the turn's id.")
  @ByCredential("lease_token")
  async finishTurn(
    @Input(() => FinishTurnInput) input: FinishTurnInput,
    @Ctx() ctx: RequestContext,
  ): Promise<number> {
    const text = await mask(input.text, ctx.runner.dataPolicy.redact, ctx.runner.workspaceId);
    const ending = { ...input, text, exactText: text === input.text ? null : input.text };
    return ctx.store.transaction((tx) =>
      changeSession(tx, ctx.runner, async (session) => {
        const turn = await heldTurn(session, ctx.runner);
        await finishTurn(session, turn, ending);
        return turn.id;
      }),
    );
  }
}
