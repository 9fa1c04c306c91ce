import { getIntrospectionQuery } from "graphql";
import { Api, attach, newWorkspace } from "../support";
import { rawSocket } from "./support";

let owner;
beforeAll(async () => ({ owner } = await newWorkspace()));

const repeat = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join(" ");
const doubling = repeat(30, (n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`);
const NESTED_PAGES = `sessions(first: $n) { nodes { requests(first: $n) { nodes { session { requests { nodes { id } } } } } } }`;

describe.each([
  [
    "too deep",
    `{ __type(name: "Query") { ${"ofType { ".repeat(14)} name ${"}".repeat(14)} } }`,
    /depth limit of 15/,
  ],
  ["with too many aliases", `{ ${repeat(51, (n) => `a${n}: __typename`)} }`, /Aliases limit of 50/],
  ["that repeats a field", `{ ${"me{kind}".repeat(51)} }`, /me is selected more than 50 times/],
  [
    "that repeats a field through fragments and parents",
    `{ ...A me { ${"kind ".repeat(30)} } } fragment A on Query { me { ... { ${"kind ".repeat(30)} } } }`,
    /kind is selected more than 50 times/,
  ],
  ["with too many tokens", `{ ${"__typename ".repeat(2000)} }`, /token limit of 2000/],
  ["nested past the parser's depth", `{ a(b: ${"[".repeat(30_000)}) }`, /token limit of 2000/],
  [
    "whose fragments double",
    `{ ...F0 } ${doubling} fragment F30 on Query { __typename }`,
    /Cost limit of 100000/,
  ],
  ["with pages in pages, sized by a variable", `query ($n: Int) { ${NESTED_PAGES} }`, /Cost limit of 100000/],
  [
    "with a list inside itself",
    `{ sessions { nodes { pendingRequests { session { ...Again } } } } } fragment Again on Session { pendingRequests { id } }`,
    /Session.pendingRequests cannot be selected inside itself/,
  ],
])("a query %s", (_, query, message) => {
  const refusal = [
    {
      message: expect.stringMatching(message),
      extensions: { code: "BAD_REQUEST", details: { reason_code: "query_limit" } },
    },
  ];

  test("is refused over HTTP", async () => {
    const { status, body } = await new Api(owner.url).send("POST", "/graphql", { query });
    expect([status, body]).toEqual([400, { errors: refusal }]);
  });

  test("is refused over graphql-ws", async () => {
    expect(await owner.subscribe(query).ended).toEqual(refusal);
  });
});

test("a field may be repeated up to the limit", async () => {
  expect(await owner.graphql(`{ ${"me{kind}".repeat(50)} }`)).toEqual({ me: { kind: expect.any(String) } });
});

test("a query in the address has the same limits", async () => {
  const query = encodeURIComponent(`{ ${repeat(51, (n) => `a${n}: __typename`)} }`);
  expect((await owner.send("GET", `/graphql?query=${query}`)).body.errors[0].message).toMatch(
    /Aliases limit/,
  );
});

test("the standard introspection query fits, with every option on", async () => {
  const options = {
    specifiedByUrl: true,
    directiveIsRepeatable: true,
    schemaDescription: true,
    inputValueDeprecation: true,
    oneOf: true,
  };
  const { __schema } = await new Api(owner.url).graphql(getIntrospectionQuery(options));
  expect(__schema.queryType.name).toBe("Query");
  expect(await owner.subscribe(getIntrospectionQuery()).next()).toMatchObject({
    queryType: { name: "Query" },
  });
});

test("a body may have 64 KiB, and 4 MiB at the gate", async () => {
  const text = (kib) => "x".repeat(kib * 1024);
  expect(await owner.refusal("POST", "/v1/teams", { name: text(64) })).toBe("413 PAYLOAD_TOO_LARGE");
  expect((await owner.sendGraphql(`{ __typename } #${text(64)}`)).errors[0].extensions.code).toBe(
    "PAYLOAD_TOO_LARGE",
  );

  const gate = await attach(owner);
  await gate.harmless();
  await expect(gate.report("harmless", { content: text(4096) })).rejects.toThrow(
    /413.*at most 4194304 bytes/,
  );
  await gate.report("harmless", { content: text(4000) });
  expect((await gate.harmless()).result.content).toMatch(/x\n\[cut: \d+ more characters\]$/);
});

test("a WebSocket message past 64 KiB closes the socket as too big", async () => {
  const { start, closed } = await rawSocket(owner);
  start("1", `{ __typename } #${"x".repeat(64 * 1024)}`);
  expect(await closed).toMatchObject({ code: 1009 });
});
