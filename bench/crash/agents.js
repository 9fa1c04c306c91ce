// A call's side effect is a line in a file: its name and, if it needed an approval, the time.
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { GateClient } = require("../../dist/client/gate");
const { followBySocket, followBySse } = require("./subscribers");
const { waitFor } = require("./waiting");

/** What each session's calls are meant to meet: no question, a yes, a no, a limit, or a yes after an escalation. */
const PLANS = ["free", "allow", "limited", "free", "deny", "free", "escalate", "free", "free", "free"];
const ASKING = ["allow", "deny", "escalate"];
const EFFECTS_FILE = "effects.log";
const RUN_SECONDS = 8;
const LAST_CURSOR = "query ($id: ID!) { session(id: $id) { lastEventCursor } }";

/** Finds a call's name, such as `s12-4-deny`, in its command or its id. */
function callIn(text) {
  const [name, plan] = /s\d+-\d+-([a-z]+)/.exec(text);
  return { name, plan };
}

function callsOf(session) {
  return PLANS.map((plan, place) => ({ name: `${session.name}-${place}-${plan}`, plan }));
}

async function startHosted({ cluster }, session) {
  const steps = callsOf(session).map(({ name, plan }) => {
    const effect = ASKING.includes(plan) ? `rm -f scratch; echo ${name} $(date +%s%3N)` : `echo ${name}`;
    return { tool: "Bash", input: { command: `${effect} >> ${EFFECTS_FILE}; sleep 0.03` } };
  });
  const message = `GATE-SPEC ${JSON.stringify({ id: session.name, steps, final: "done" })}`;
  const basis = { profile_id: "claude-coding-local", repository_id: "sample-app" };
  session.id = (await cluster.post("/v1/sessions", { message, ...basis })).session_id;
  return () => waitFor(() => session.turnEnded, Infinity);
}

async function startAttached({ cluster, folder }, session) {
  const attached = await cluster.post("/v1/attached-sessions", { external_id: session.name });
  session.id = attached.session_id;
  const gate = new GateClient({ url: cluster.url, token: attached.gate_token });

  // Like a careless agent, it proposes the same call again after each failure.
  async function ask(call) {
    try {
      return await gate.ask(call);
    } catch (error) {
      if (error.code !== "UNREACHABLE" && error.status !== 503) throw error;
      session.cutOff.add(call.callId);
      return sleep(200).then(() => ask(call));
    }
  }

  return async () => {
    for (const { name, plan } of callsOf(session)) {
      const input = { command: `${ASKING.includes(plan) ? "rm -rf" : "echo"} ${name}` };
      const { run, attempt } = await ask({ callId: name, tool: "Bash", input, runSeconds: RUN_SECONDS });
      if (!run) continue;
      appendFileSync(join(folder, EFFECTS_FILE), `${name} ${Date.now()}\n`);
      await gate.report(name, attempt, { isError: false, content: "done" });
      session.reported.add(name);
    }
  };
}

/** Plays a session with a subscriber beside it, and keeps what the two saw in the object that it returns. */
function runSession(run, { name, hosted, sse }) {
  const session = { name, hosted, cursors: [], results: new Set(), reported: new Set(), cutOff: new Set() };
  function onEvent({ cursor, type, data }) {
    session.cursors.push(cursor);
    if (type === "tool_result") session.results.add(data.tool_use_id);
    if (type === "result") session.turnEnded = true;
  }
  (async () => {
    const play = await (hosted ? startHosted : startAttached)(run, session);
    const stopFollowing = (sse ? followBySse : followBySocket)(run.cluster, session.id, onEvent);
    await play();
    await waitFor(() => hosted || session.results.size === PLANS.length, Infinity);
    const { data } = await run.cluster.post("/graphql", {
      query: LAST_CURSOR,
      variables: { id: session.id },
    });
    await waitFor(() => session.cursors.includes(data.session.lastEventCursor), Infinity);
    await stopFollowing();
    session.isOver = true;
  })();
  return session;
}

module.exports = { CALLS_PER_SESSION: PLANS.length, EFFECTS_FILE, callIn, runSession };
