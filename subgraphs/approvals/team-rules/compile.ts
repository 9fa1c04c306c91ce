import { setImmediate as yieldToOthers } from "node:timers/promises";
import { type Compiled, compileInSteps } from "../../../policy/team-rules";

/** A file near its limits takes a second, for which other requests must not wait. */
export async function compileYielding(source: string): Promise<Compiled> {
  for (const steps = compileInSteps(source); ; await yieldToOthers()) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
