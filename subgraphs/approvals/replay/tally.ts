import { Field, Int, ObjectType } from "../../../schema";
import type { RecordedCall } from "./recorded";

/** How many entries each of the question report's lists has. */
export const RANKED = 20;

@ObjectType("How often something asked, and what people said.")
export class QuestionTally {
  @Field(() => Int, "How many calls asked.") asked = 0;
  @Field(() => Int, "How many of them people approved.") approved = 0;
  @Field(
    () => Int,
    "How many people denied. The rest expired, were cancelled, approved themselves or are open.",
  )
  denied = 0;
}

export function addTo(tally: QuestionTally, call: RecordedCall): void {
  tally.asked++;
  if (call.approved) tally.approved++;
  if (call.cause === "person") tally.denied++;
}
