import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { auditServer } from "graphql-http";
import { Api, newWorkspace, sharedServer } from "../support";

const { url } = sharedServer();
const anyone = new Api(url);

test("all 61 of graphql-http's audits pass", async () => {
  const results = await auditServer({ url: `${url}/graphql` });
  expect(
    results.filter(({ status }) => status !== "ok").map(({ name, reason }) => `${name}: ${reason}`),
  ).toEqual([]);
  expect(results).toHaveLength(61);
});

test.each([
  ["bad JSON", '{"query": "{ __typename }"', /not valid JSON/],
  ["bad syntax", { query: "{ me {" }, /Syntax Error/],
  ["an unknown field", { query: "{ nonsense }" }, /Cannot query field "nonsense"/],
  ["an unknown operation", { query: "query A { __typename }", operationName: "B" }, /Unknown operation/],
  ["a missing variable", { query: "query ($id: ID!) { session(id: $id) { id } }" }, /\$id/],
  ["a subscription", { query: "subscription { pendingRequestEvents { change } }" }, /need a WebSocket/],
  ["a batch", [{ query: "{ __typename }" }], /batching/],
])("%s is a BAD_REQUEST that names the fault", async (_, body, message) => {
  const answer = await anyone.send("POST", "/graphql", body, { accept: "application/graphql-response+json" });
  expect(answer).toMatchObject({ status: 400 });
  expect(answer.body.errors).toMatchObject([{ message: expect.stringMatching(message) }]);
  expect(answer.body.errors[0].extensions).toEqual({ code: "BAD_REQUEST" });
});

test("a refused variable is not quoted back, since it may be a password", async () => {
  const query = "mutation ($input: LoginInput!) { login(input: $input) { __typename } }";
  const { errors } = await anyone.sendGraphql(query, { input: { password: "hunter2hunter2" } });
  expect(errors[0].message).toMatch(/"email"/);
  expect(JSON.stringify(errors)).not.toContain("hunter2");
});

test("on /v1, bad JSON, an unknown field, id or route each get a clear refusal", async () => {
  const { owner } = await newWorkspace();
  const fault = async (...sent) => (await owner.send(...sent)).body.error;
  expect(await fault("POST", "/v1/teams", '{"name": ')).toMatchObject({
    code: "BAD_REQUEST",
    message: expect.stringMatching(/not valid JSON/),
  });
  expect(await fault("POST", "/v1/teams", { name: "A", colour: "red" })).toMatchObject({
    code: "BAD_REQUEST",
    message: expect.stringMatching(/colour/),
  });
  for (const path of [`/v1/sessions/${crypto.randomUUID()}`, "/v1/sessions/nonsense", "/v1/nonsense"])
    expect(await fault("GET", path)).toMatchObject({ code: "NOT_FOUND" });
  expect((await owner.get("/v1/teams")).items.map(({ name }) => name)).not.toContain("A");
});

test("a request that offers to upgrade to HTTP/2 is answered like any other", async () => {
  const headers = { connection: "Upgrade", upgrade: "h2c", "content-type": "application/json" };
  const sent = request(`${url}/graphql`, { method: "POST", headers, agent: false }).end(
    '{"query": "{ __typename }"}',
  );
  const [response] = await once(sent, "response");
  expect(await json(response)).toEqual({ data: { __typename: "Query" } });
});
