// Sends one kind of costly request without a pause. It has its own process, so that its work delays no timing.
const { randomUUID } = require("node:crypto");
const { Agent } = require("undici");

const [origin, gateToken] = process.argv.slice(2);
const dispatcher = new Agent();
const statuses = new Set();

async function post(path, body, headers = {}) {
  const response = await dispatcher.request({
    origin,
    path,
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
  });
  statuses.add(response.statusCode);
  await response.body.dump();
}

function calls(tool, input) {
  const rest = JSON.stringify({ attempt: "one", tool, input }).slice(1);
  return () =>
    post("/gate/calls", `{"call_id":"${randomUUID()}",${rest}`, { authorization: `Bearer ${gateToken}` });
}

// Each differs from the last, so that no cache answers it.
const queries = (fields) => () =>
  post("/graphql", JSON.stringify({ query: `query q${randomUUID().slice(0, 8)} {${fields}}` }));
const small = calls("Bash", { command: "echo hello" });
const rows = Array.from({ length: 90_000 }, (_, id) => ({ id, name: `row ${id}`, paid: true }));

const KINDS = {
  command: calls("Bash", { command: "$(case a in a)".repeat(4200) }),
  query: queries("me{kind}".repeat(490)),
  rows: calls("mcp__sheets__append", { rows }),
  burst: () => Promise.all(Array.from({ length: 50 }, small)),
};

let kind = null;
process.on("message", async (next) => {
  kind = next;
  if (!kind) return;
  statuses.clear();
  let sent = 0;
  for (; kind; sent++) await KINDS[kind]();
  process.send({ sent, statuses: [...statuses] });
});
process.send("ready");
