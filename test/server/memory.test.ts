// Each of these took several times the heap that this server has.
import { attach, newWorkspace, startServer } from "../support";

const REQUESTS = 10;
const INPUT_LENGTH = 4_000_000;
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, place) => work(place)));

let owner, gate;
const requestIds = [];
beforeAll(async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=300" };
  ({ owner } = await newWorkspace(await startServer({ env, args: ["--no-worker"] })));
  gate = await attach(owner);
  for (let n = 0; n < REQUESTS; n++) await addRequest();
}, 120_000);

async function addRequest() {
  const input = { text: ".".repeat(INPUT_LENGTH) };
  requestIds.push((await gate.call(`call-${requestIds.length}`, "publish", input)).request_id);
}

test("inbox subscribers that select only ids hold no input", async () => {
  const inboxes = await times(20, () =>
    owner.subscribe("subscription { pendingRequestEvents { change request { id } } }"),
  );
  for (const inbox of inboxes) await inbox.next(({ change }) => change === "SYNCED");
  for (const { items } of inboxes)
    expect(items.flatMap(({ request }) => request?.id ?? [])).toEqual(requestIds);
  for (const inbox of inboxes) inbox.close();
});

test("what has been read is not kept", async () => {
  for (let round = 0; round < 6; round++) {
    const { pendingRequests } = await owner.graphql("{ pendingRequests { nodes { input } } }");
    expect(pendingRequests.nodes.map(({ input }) => input.text.length)).toEqual(
      Array(REQUESTS).fill(INPUT_LENGTH),
    );
  }
}, 120_000);

test("an answer past the limit is refused, whether aliases or rows make it so", async () => {
  const tooLarge = /larger than 64 MiB/;
  const aliases = Array.from({ length: 14 }, (_, n) => `a${n}: input`).join(" ");
  await expect(owner.graphql(`{ pendingRequests { nodes { ${aliases} } } }`)).rejects.toThrow(tooLarge);
  await expect(
    owner.graphql(`{ pendingRequests { nodes { ${aliases} session { title } } } }`),
  ).rejects.toThrow(tooLarge);

  while (requestIds.length < 17) await addRequest();
  expect(await owner.refusal("GET", "/v1/pending-requests")).toBe("400 BAD_REQUEST answer_limit");
  expect((await owner.get("/v1/pending-requests?limit=1")).items).toHaveLength(1);
}, 120_000);
