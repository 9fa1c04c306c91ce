import type { GraphQLSchema } from "graphql";
import { z } from "zod";
import { version } from "../../../schema/package";
import { STREAMED_PATHS } from "../streamed-paths";
import { compileRoute } from "./compile";
import { errorBody } from "./errors";
import type { Route } from "./route";

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  // As input, an object that is not strict stays open: answers may gain fields.
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema: part }) {
      if (part.format === "date-time") delete part.pattern;
    },
  });
  return rest;
}

const jsonContent = (schema: object): object => ({ "application/json": { schema } });
const refusal = { description: "A refusal.", content: jsonContent({ $ref: "#/components/schemas/Error" }) };

function operationObject(route: Route, api: GraphQLSchema): object {
  const { request, response } = compileRoute(route, api);
  const sent = jsonSchema(request.schema);
  const text = { type: "string" };
  const query = request.hasBody ? [] : Object.entries(sent.properties ?? {});
  const parameters = [
    ...request.pathNames.map((name) => ({ name, in: "path", required: true, schema: text })),
    ...query.map(([name, schema]) => ({
      name,
      in: "query",
      required: sent.required?.includes(name),
      explode: false,
      schema,
    })),
    ...(route.idempotent ? [{ name: "Idempotency-Key", in: "header", required: true, schema: text }] : []),
  ];
  const content = route.status === 204 ? undefined : jsonContent(jsonSchema(response.schema));
  return {
    summary: route.summary,
    parameters,
    requestBody: request.hasBody
      ? { required: Boolean(sent.required), content: jsonContent(sent) }
      : undefined,
    responses: { [route.status ?? 200]: { description: "Done.", content }, default: refusal },
  };
}

export function openApiDocument(routes: Route[], api: GraphQLSchema): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes.filter(({ path }) => !path.startsWith("/worker/"))) {
    (paths[route.path] ??= {})[route.method.toLowerCase()] = operationObject(route, api);
  }
  for (const [path, { responses, ...operation }] of Object.entries(STREAMED_PATHS)) {
    (paths[path] ??= {}).get = { ...operation, responses: { ...responses, default: refusal } };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Countersign",
      version,
      description: "Each route runs one operation of the GraphQL API at /graphql.",
    },
    security: [{ bearer: [] }, { cookie: [] }],
    paths,
    components: {
      schemas: { Error: jsonSchema(errorBody) },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "A key or, under /gate, a gate token." },
        cookie: { type: "apiKey", in: "cookie", name: "countersign_login" },
      },
    },
  };
}
