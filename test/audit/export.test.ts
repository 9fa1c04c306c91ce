import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";
import { addPerson, Api, newWorkspace, onPostgres } from "../support";

const TEAMS = 110;

let ws;
beforeAll(async () => {
  ws = await newWorkspace();
  const fields = Array.from(
    { length: TEAMS },
    (_, n) => `t${n}: createTeam(input: { name: "équipe ${n}" }) { receiptId }`,
  );
  while (fields.length > 0) await ws.owner.graphql(`mutation { ${fields.splice(0, 10).join(" ")} }`);
});

test("JSON Lines holds every entry, oldest first, and its chain can be checked from the file alone", async () => {
  const { body, headers } = await ws.owner.send("GET", "/v1/audit/export");
  expect(headers.get("content-disposition")).toBe('attachment; filename="countersign-audit.jsonl"');
  const lines = body
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines.filter(({ action }) => action === "create_team")).toHaveLength(TEAMS);

  let previous_hash = "0".repeat(64);
  for (const [index, { hash, ...entry }] of lines.entries()) {
    expect(entry).toMatchObject({ id: String(index + 1), previous_hash });
    expect(hash).toBe(createHash("sha256").update(stringify(entry)).digest("hex"));
    previous_hash = hash;
  }
  expect((await ws.owner.get("/v1/audit?limit=1")).items).toMatchObject([{ hash: previous_hash }]);
});

test("CSV has one heading and a row for each entry that the filter keeps", async () => {
  const rowsOf = async (query) =>
    (await ws.owner.get(`/v1/audit/export?format=CSV&${query}`)).trimEnd().split("\r\n");
  const [heading, ...rows] = await rowsOf("action=create_team");
  expect(heading).toMatch(/^"id","occurred_at","action","actor_name",/);
  expect(rows).toHaveLength(TEAMS);
  expect(rows[0]).toContain('""name"":""équipe 0""');
  expect(await rowsOf("action=nothing")).toEqual([heading]);
});

test.each(['=HYPERLINK("x")', "+1", "-1", "@SUM(1)"])(
  "the name %s stays text in CSV",
  async (displayName) => {
    const person = await addPerson(ws);
    await person.graphql(
      "mutation ($displayName: String!) { setDisplayName(input: { displayName: $displayName }) { receiptId } }",
      { displayName },
    );
    await person.key(["sessions:read"]);
    const csv = await ws.owner.get(
      `/v1/audit/export?format=csv&action=create_api_key&actor_id=${person.userId}`,
    );
    expect(csv).toContain(`,"'${displayName.replaceAll('"', '""')}",`);
  },
);

test("a refusal comes as an error, before any download begins", async () => {
  expect(await new Api(ws.server.url).refusal("GET", "/v1/audit/export?format=pdf")).toBe("401 UNAUTHORIZED");
  for (const query of ["format=pdf", "actor_id=ada", "limit=5"]) {
    expect(await ws.owner.refusal("GET", `/v1/audit/export?${query}`)).toBe("400 BAD_REQUEST");
  }
});

onPostgres("a long export", () => {
  test("is cut off, and does not end as if it were whole, when its reader loses access", async () => {
    const own = await newWorkspace();
    await own.server.sql(
      `INSERT INTO audit_entries (workspace_id, action, actor, detail)
       SELECT workspace_id, 'filler', actor, jsonb_build_object('text', repeat('x', 4000))
       FROM audit_entries, generate_series(1, 5000) WHERE workspace_id = $1 AND action = 'login'`,
      [own.id],
    );
    const key = await own.owner.key(["workspace:manage"]);
    // Its body is not read yet, and is too large for the sockets' buffers, so the server waits midway.
    const response = await fetch(`${own.server.url}/v1/audit/export`, { headers: key.headers });
    expect(response.status).toBe(200);
    await own.owner.delete(`/v1/api-keys/${key.keyId}`);
    await expect(response.text()).rejects.toThrow("terminated");
  });
});
