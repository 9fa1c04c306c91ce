import { z } from "zod";
import type { Claim } from "./claim";
import type { RecordedCall } from "./engines/engine";

const toolUse = z.object({
  tool_call: z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  parent_tool_use_id: z.string().nullish(),
});
const toolResult = z.object({ tool_use_id: z.string(), is_error: z.boolean(), content: z.string() });

/** The calls that earlier attempts at this turn proposed, in order, with the results that they got. */
export function recordedCalls({ history }: Claim): RecordedCall[] {
  const dataOf = (type: string) => history.filter((event) => event.type === type).map(({ data }) => data);
  const results = new Map(
    dataOf("tool_result")
      .map((data) => toolResult.parse(data))
      .map((result) => [result.tool_use_id, { isError: result.is_error, content: result.content }]),
  );
  return dataOf("tool_use")
    .map((data) => toolUse.parse(data))
    .map(({ tool_call: { id, name, input }, parent_tool_use_id }) => ({
      id,
      tool: name,
      input,
      parentId: parent_tool_use_id ?? undefined,
      result: results.get(id),
    }));
}
