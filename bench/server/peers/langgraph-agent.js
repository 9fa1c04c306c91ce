// A LangGraph agent whose one tool waits at an `interrupt`, and is resumed by an HTTP request.
const { randomUUID } = require("node:crypto");
const { createServer } = require("node:http");
const { createRequire } = require("node:module");
const { resolve } = require("node:path");
const { json } = require("node:stream/consumers");

const [peerDir, databaseUrl] = process.argv.slice(2);
const peer = createRequire(resolve(peerDir, "package.json"));
const { Annotation, Command, END, interrupt, START, StateGraph } = peer("@langchain/langgraph");
const { PostgresSaver } = peer("@langchain/langgraph-checkpoint-postgres");

let ranAt;
const checkpointer = PostgresSaver.fromConnString(databaseUrl);
const graph = new StateGraph(Annotation.Root({ title: Annotation() }))
  .addNode("tool", ({ title }) => {
    if (interrupt({ title }) === "allow") ranAt = process.hrtime.bigint();
    return {};
  })
  .addEdge(START, "tool")
  .addEdge("tool", END)
  .compile({ checkpointer });

const server = createServer(async (request, response) => {
  const { request_id: thread_id, action } = await json(request);
  await graph.invoke(new Command({ resume: action }), { configurable: { thread_id } });
  response.end("{}");
  process.send({ ranAt });
});

process.on("message", async () => {
  const thread_id = randomUUID();
  await graph.invoke({ title: "Renew the domain" }, { configurable: { thread_id } });
  process.send({ url: `http://127.0.0.1:${server.address().port}`, path: "/", requestId: thread_id });
});

checkpointer.setup().then(() => server.listen(0, "127.0.0.1", () => process.send({})));
