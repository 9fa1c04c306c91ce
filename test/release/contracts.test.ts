import { buildSchema, findBreakingChanges } from "graphql";
import { breakingOpenApiChanges } from "./openapi-changes";
import { current, released } from "./released";

function breakingSchemaChanges(sdl) {
  const changes = findBreakingChanges(buildSchema(released("schema.graphql")), buildSchema(sdl));
  return changes.map(({ description }) => description);
}

test("schema.graphql breaks nothing that was released", () => {
  expect(breakingSchemaChanges(current("schema.graphql"))).toEqual([]);
});

test("openapi.json breaks nothing that was released", () => {
  expect(
    breakingOpenApiChanges(JSON.parse(released("openapi.json")), JSON.parse(current("openapi.json"))),
  ).toEqual([]);
});

test("a GraphQL field that is renamed counts as a break", () => {
  const renamed = released("schema.graphql").replace("  answerRequest(", "  answer(");
  expect(breakingSchemaChanges(renamed)).toEqual(["Mutation.answerRequest was removed."]);
});

describe("in OpenAPI", () => {
  function changesAfter(edit) {
    const [was, now] = [JSON.parse(released("openapi.json")), JSON.parse(released("openapi.json"))];
    const { post } = now.paths["/gate/calls"];
    const schemaOf = ({ content }) => content["application/json"].schema;
    edit({ paths: now.paths, post, sent: schemaOf(post.requestBody), got: schemaOf(post.responses[200]) });
    return breakingOpenApiChanges(was, now);
  }

  test.each([
    ["POST /gate/end is gone", ({ paths }) => delete paths["/gate/end"]],
    ["body.effects is gone", ({ sent }) => delete sent.properties.effects],
    ["body.effects has become required", ({ sent }) => sent.required.push("effects")],
    ["body.tool has gained its list of values", ({ sent }) => (sent.properties.tool.enum = ["Bash"])],
    ["body.tool was string, and is integer", ({ sent }) => (sent.properties.tool.type = "integer")],
    ["query q has become required", ({ paths }) => (paths["/v1/teams"].get.parameters[0].required = true)],
    ["200 application/json is gone", ({ post }) => (post.responses = { ...post.responses, 200: {} })],
    ["run was boolean, and is boolean or null", ({ got }) => (got.properties.run.type = ["boolean", "null"])],
    [
      "state has become optional",
      ({ got }) => (got.required = got.required.filter((name) => name !== "state")),
    ],
    [
      "state has lost the value pending",
      ({ got }) => got.properties.state.enum.splice(got.properties.state.enum.indexOf("pending"), 1),
    ],
  ])("it is a break that %s", (change, edit) => {
    expect(changesAfter(edit)).toEqual([expect.stringContaining(change)]);
  });

  test("a new route, optional input, field or value is no break", () => {
    const added = changesAfter(({ paths, post, sent, got }) => {
      paths["/gate/new"] = { post };
      sent.properties.extra = got.properties.extra = { type: "string" };
      got.required.push("extra");
      got.properties.state.enum.push("extra");
    });
    expect(added).toEqual([]);
  });
});
