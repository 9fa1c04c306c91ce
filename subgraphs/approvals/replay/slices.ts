import { setImmediate as yieldToOthers } from "node:timers/promises";

/** How long a replay or a report keeps the gate's requests waiting. */
const SLICE_MS = 2;

/** The same items, with a pause for other requests whenever the work on them has taken a slice of time. */
export async function* inSlices<Item>(items: AsyncIterable<Item> | Iterable<Item>): AsyncGenerator<Item> {
  let sliceEnd = 0;
  for await (const item of items) {
    if (performance.now() > sliceEnd) {
      await yieldToOthers();
      sliceEnd = performance.now() + SLICE_MS;
    }
    yield item;
  }
}
