import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import {
  buildClientSchema,
  buildSchema,
  getIntrospectionQuery,
  isEnumType,
  isSpecifiedScalarType,
} from "graphql";
import "../../schema";
import { enforceRules } from "../../schema/access/enforce";
import { Api, ROOT, sharedServer } from "../support";

const anyone = new Api(sharedServer().url);

test("the committed schema and OpenAPI document are what the code composes", async () => {
  const { stderr } = await promisify(execFile)(process.execPath, [
    join(ROOT, "dist/gateway/write-contracts.js"),
    "--check",
  ]);
  expect(stderr).toBe("");
});

test("introspection, with no credential, describes every type, field, argument and rule", async () => {
  const schema = buildClientSchema(await anyone.graphql(getIntrospectionQuery({ schemaDescription: true })));
  const types = Object.values(schema.getTypeMap()).filter(
    (type) => !type.name.startsWith("__") && !isSpecifiedScalarType(type),
  );
  const undescribed = types.flatMap((type) => {
    const members = isEnumType(type) ? type.getValues() : Object.values(type.getFields?.() ?? {});
    return [type, ...members, ...members.flatMap(({ args = [] }) => args)]
      .filter(({ description }) => !description)
      .map(({ name }) => `${type.name} ${name}`);
  });
  expect(undescribed).toEqual([]);
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()].flatMap(
    (root) => Object.values(root.getFields()),
  );
  expect(
    roots.filter(({ description }) => !/\n\nAccess: .+\.$/.test(description)).map(({ name }) => name),
  ).toEqual([]);
  expect(schema.description).toMatch(/Authorization: Bearer[^]*graphql-ws/);
});

test("the published SDL is valid, and has the authorization directives", async () => {
  const { session } = buildSchema(await anyone.get("/schema.graphql"))
    .getQueryType()
    .getFields();
  expect(session.astNode.directives.map(({ name }) => name.value).sort()).toEqual(["scope", "sessionAccess"]);
});

test.each([
  ["a root field with no rule", `type Query { secrets: String }`, "Query.secrets has no access rule"],
  [
    "an entity with no rule",
    `type Query { a: Int @public } type Secret @key(fields: "id") { id: ID }`,
    "Secret has no access rule",
  ],
  [
    "a rule that reads no argument",
    `type Query { a(id: ID): Int @sessionAccess(level: SEE, id: "di") }`,
    "reads di",
  ],
])("a subgraph with %s does not start", (_, sdl, message) => {
  expect(() => enforceRules(buildSchema(sdl, { assumeValidSDL: true }))).toThrow(message);
});
