// An MCP server with the tools, resources and prompts that the conformance suite's scenarios call for.
const { setTimeout: sleep } = require("node:timers/promises");
const mcp = require("@modelcontextprotocol/server");

const { fromJsonSchema, McpServer, ResourceTemplate } = mcp;
const text = (words) => ({ type: "text", text: words });
const says = (words) => ({ content: [text(words)] });
const object = (properties, more) => ({ type: "object", properties, ...more });
const STRING = { type: "string" };
const BYTES = Buffer.from("a few bytes").toString("base64");
const IMAGE = { type: "image", data: BYTES, mimeType: "image/png" };
const resource = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Embedded." },
});

const form = (properties) => ({
  method: "elicitation/create",
  params: { message: "Please answer.", requestedSchema: object(properties) },
});
const NAME_FORM = form({ name: STRING });
const SAMPLE = {
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: text("Say something.") }], maxTokens: 10 },
};
const ROOTS = { method: "roots/list", params: {} };
const needs = (inputRequests, requestState) => ({
  resultType: "input_required",
  inputRequests,
  requestState,
});

/** A handler that asks the client until it has every answer. */
function asking(inputRequests, state, done = says("Done: state-ok")) {
  return (_args, { mcpReq }) =>
    Object.keys(inputRequests).every((key) => mcpReq.inputResponses?.[key])
      ? done
      : needs(inputRequests, state);
}

/** The same before 2026-07-28, where the server sends a request of its own. */
function requesting(request) {
  return async (_args, { mcpReq }) => says(`Completed: ${JSON.stringify(await mcpReq.send(request))}`);
}

async function thrice(step) {
  for (const progress of [0, 50, 100]) await Promise.all([step(progress), sleep(50)]);
  return says("Done.");
}

const titled = [{ const: "value1", title: "One" }];
const options = { ...STRING, enum: ["option1", "option2"] };

const TOOLS = {
  test_simple_text: () => says("Some text."),
  test_image_content: () => ({ content: [IMAGE] }),
  test_audio_content: () => ({ content: [{ type: "audio", data: BYTES, mimeType: "audio/wav" }] }),
  test_embedded_resource: () => ({ content: [resource("test://embedded")] }),
  test_multiple_content_types: () => ({ content: [text("Several."), IMAGE, resource("test://mixed")] }),
  test_error_handling: () => ({ ...says("It failed."), isError: true }),
  test_tool_with_logging: (_args, { mcpReq }) => thrice((step) => mcpReq.log("info", `Step ${step}`)),
  test_logging_tool: (_args, { mcpReq }) => mcpReq.log("info", "A step").then(() => says("Done.")),
  test_tool_with_progress: (_args, { mcpReq }) =>
    thrice((progress) => {
      const params = { progressToken: mcpReq._meta?.progressToken, progress, total: 100 };
      return (
        params.progressToken === undefined || mcpReq.notify({ method: "notifications/progress", params })
      );
    }),
  async test_reconnection(_args, { http }) {
    http?.closeSSE?.();
    return sleep(100, says("Done."));
  },
  test_sampling: requesting(SAMPLE),
  test_elicitation: requesting(form({ username: STRING, email: STRING })),
  test_elicitation_sep1034_defaults: requesting(
    form({
      name: { ...STRING, default: "John Doe" },
      age: { type: "integer", default: 30 },
      score: { type: "number", default: 95.5 },
      status: { ...STRING, enum: ["active", "inactive", "pending"], default: "active" },
      verified: { type: "boolean", default: true },
    }),
  ),
  test_elicitation_sep1330_enums: requesting(
    form({
      untitledSingle: options,
      titledSingle: { ...STRING, oneOf: titled },
      legacyEnum: { ...options, enumNames: ["One", "Two"] },
      untitledMulti: { type: "array", items: options },
      titledMulti: { type: "array", items: { anyOf: titled } },
    }),
  ),
  json_schema_2020_12_tool: () => says("Done."),
  test_custom_headers: () => says("Done."),
  test_missing_capability: asking({ sample: SAMPLE }),
  test_streaming_elicitation: asking({ user_name: NAME_FORM }),
  test_input_required_result_elicitation: asking({ user_name: NAME_FORM }),
  test_input_required_result_sampling: asking({ capital_question: SAMPLE }),
  test_input_required_result_capabilities: asking({ sample: SAMPLE }),
  test_input_required_result_list_roots: asking({ client_roots: ROOTS }),
  test_input_required_result_request_state: asking({ confirm: form({ ok: { type: "boolean" } }) }, "first"),
  test_input_required_result_tampered_state: asking({ confirm: NAME_FORM }, "first"),
  test_input_required_result_multiple_inputs: asking(
    { user_name: NAME_FORM, greeting: SAMPLE, client_roots: ROOTS },
    "first",
  ),
  test_input_required_result_multi_round: (_args, { mcpReq }) =>
    ({ first: needs({ step2: form({ color: STRING }) }, "second"), second: says("Done.") })[
      mcpReq.requestState()
    ] ?? needs({ step1: NAME_FORM }, "first"),
};

const SCHEMAS = {
  test_custom_headers: object({ region: { ...STRING, "x-mcp-header": "Region" } }),
  json_schema_2020_12_tool: object(
    { address: { $ref: "#/$defs/address" }, phone: STRING, email: STRING },
    {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      $defs: { address: object({ city: STRING }, { $anchor: "addressDef" }) },
      allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
      if: { required: ["address"] },
      then: { required: ["phone"] },
      else: { required: ["email"] },
      additionalProperties: false,
    },
  ),
};

const prompt = (...blocks) => ({ messages: blocks.map((content) => ({ role: "user", content })) });
const PROMPTS = {
  test_simple_prompt: [null, () => prompt(text("A prompt."))],
  test_prompt_with_image: [null, () => prompt(IMAGE, text("Describe it."))],
  test_prompt_with_arguments: [
    { arg1: STRING, arg2: STRING },
    ({ arg1, arg2 }) => prompt(text(`${arg1} and ${arg2}`)),
  ],
  test_prompt_with_embedded_resource: [
    { resourceUri: STRING },
    ({ resourceUri }) => prompt(resource(resourceUri)),
  ],
  test_input_required_result_prompt: [
    null,
    (context) =>
      asking({ user_context: form({ context: STRING }) }, undefined, prompt(text("Done.")))({}, context),
  ],
};

function verify(state) {
  if (state !== "first" && state !== "second") throw new Error("This server gave out no such state.");
  return state;
}

/** `notifier` gives the means to tell subscribers of a change. */
function newServer(notifier) {
  const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: "fixture", version: "1" }, { capabilities, requestState: { verify } });
  const tools = {
    ...TOOLS,
    test_trigger_tool_change: () => (notifier().toolsChanged(), says("Done.")),
    test_trigger_prompt_change: () => (notifier().promptsChanged(), says("Done.")),
  };
  for (const [name, run] of Object.entries(tools))
    server.registerTool(
      name,
      { description: name, inputSchema: fromJsonSchema(SCHEMAS[name] ?? object({})) },
      run,
    );
  for (const [name, [args, get]] of Object.entries(PROMPTS))
    server.registerPrompt(
      name,
      { description: name, ...(args && { argsSchema: fromJsonSchema(object(args)) }) },
      get,
    );

  const addResource = (name, address, content) =>
    server.registerResource(name, address, { description: name }, ({ href }) => ({
      contents: [{ uri: href, mimeType: "text/plain", ...(content ?? { text: `The data of ${href}` }) }],
    }));
  addResource("text", "test://static-text");
  addResource("binary", "test://static-binary", { blob: BYTES, mimeType: "image/png" });
  addResource("data", new ResourceTemplate("test://template/{id}/data", { list: undefined }));
  server.server.setRequestHandler("completion/complete", () => ({ completion: { values: [] } }));
  for (const method of ["resources/subscribe", "resources/unsubscribe"])
    server.server.setRequestHandler(method, () => ({}));
  return server;
}

module.exports = { newServer };
