// From an answer, sent by this process, to the first instruction of the tool in another.
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const { percentile, report } = require("./measure");
const { bearer, helper, newDatabase, serve } = require("./support");

const WARM_UP = 200;
const SAMPLES = 400;
// Lets the agent settle into its wait, as it would long before a person answered.
const THINKING_MS = 40;

const nextMessage = async (child) => (await once(child, "message"))[0];

async function timeApproval(agent, key) {
  agent.send({});
  const { url, path, requestId } = await nextMessage(agent);
  await sleep(THINKING_MS);
  const ran = nextMessage(agent);
  const sentAt = process.hrtime.bigint();
  await bearer(url, key)(path, { request_id: requestId, kind: "permission", action: "allow" });
  return Number((await ran).ranAt - sentAt) / 1e6;
}

/** The agents take turns. */
async function sample(agents, key) {
  const samples = agents.map(() => []);
  for (let turn = 0; turn < WARM_UP + SAMPLES; turn++) {
    for (const [place, agent] of agents.entries()) samples[place].push(await timeApproval(agent, key));
  }
  return samples.map((values) => values.slice(WARM_UP));
}

function reportPercentiles(measure, ours, beside, other) {
  for (const share of [0.5, 0.95])
    report(`${measure}, p${share * 100}`, "ms", percentile(ours, share), beside, percentile(other, share));
}

module.exports = async function latency({ peer }) {
  const server = await serve();
  const [watcher, bystander] = [await server.addMember(), await server.addMember()];
  const agent = helper("peers/gated-agent.js", server.url, await watcher.key("read", "write"));
  const { sessionId } = await nextMessage(agent);
  const key = await watcher.key("read", "approve");

  const langGraph = peer && helper("peers/langgraph-agent.js", peer, await newDatabase());
  if (langGraph) await nextMessage(langGraph);
  const [alone, theirs] = await sample(langGraph ? [agent, langGraph] : [agent], key);
  if (theirs) reportPercentiles("From answer to tool", alone, "LangGraph", theirs);
  else console.log("From answer to tool: LangGraph is left out, as no --peer was given.");

  const crowdKeys = [key, await bystander.key("read", "write")];
  await nextMessage(helper("peers/crowd.js", server.url, sessionId, ...crowdKeys));
  const [crowded] = await sample([agent], key);
  reportPercentiles("With 1,000 waiting calls and 2,000 subscriptions", crowded, "none", alone);
};
