// Finds what would break a client of an older OpenAPI document, in the keywords that ours use.

function shapeOf(schema, document) {
  if (schema.$ref) return shapeOf(document.components.schemas[schema.$ref.split("/").at(-1)], document);
  const options = schema.anyOf ?? [schema];
  const { enum: values = "const" in schema ? [schema.const] : undefined, ...rest } = Object.assign(
    {},
    ...options,
  );
  return { ...rest, values, types: options.flatMap(({ type = "any" }) => type) };
}

const missingFrom = (list, wanted) => wanted.filter((item) => !list.includes(item));

/** `sent` is true for what a client sends, which may only widen. What it receives may only narrow. */
function* schemaChanges(schemas, documents, sent, where) {
  const [was, now] = schemas.map((schema, place) => shapeOf(schema, documents[place]));
  const [narrow, wide] = sent ? [was, now] : [now, was];
  if (!wide.types.includes("any") && missingFrom(wide.types, narrow.types).length > 0)
    return yield `${where} was ${was.types.join(" or ")}, and is ${now.types.join(" or ")}`;
  if (narrow.minimum < wide.minimum || narrow.maximum > wide.maximum) yield `${where} has another range`;
  if (wide.values && !narrow.values) yield `${where} has ${sent ? "gained" : "lost"} its list of values`;
  if (was.values && now.values)
    for (const value of missingFrom(now.values, was.values)) yield `${where} has lost the value ${value}`;

  if (was.items && now.items) yield* schemaChanges([was.items, now.items], documents, sent, `${where}[]`);
  for (const [name, property] of Object.entries(was.properties ?? {})) {
    if (!now.properties?.[name]) yield `${where}.${name} is gone`;
    else yield* schemaChanges([property, now.properties[name]], documents, sent, `${where}.${name}`);
  }
  for (const name of missingFrom(narrow.required ?? [], wide.required ?? []))
    if (now.properties?.[name]) yield `${where}.${name} has become ${sent ? "required" : "optional"}`;
}

function objectOf(entries, required = []) {
  return { type: "object", properties: Object.fromEntries(entries), required };
}

function requestOf({ parameters = [], requestBody }) {
  const named = parameters.filter((parameter) => parameter.in !== "path");
  const nameOf = (parameter) => `${parameter.in} ${parameter.name}`;
  const body = requestBody?.content["application/json"].schema ?? objectOf([]);
  return objectOf(
    [["body", body], ...named.map((parameter) => [nameOf(parameter), parameter.schema])],
    named.filter(({ required }) => required).map(nameOf),
  );
}

function responsesOf({ responses }) {
  return objectOf(
    Object.entries(responses).flatMap(([status, { content = { empty: { schema: {} } } }]) =>
      Object.entries(content).map(([type, { schema }]) => [`${status} ${type}`, schema]),
    ),
  );
}

function operationsOf({ paths }) {
  return new Map(
    Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
    ),
  );
}

export function breakingOpenApiChanges(...documents) {
  const [was, now] = documents.map(operationsOf);
  return [...was].flatMap(([name, operation]) => {
    if (!now.has(name)) return [`${name} is gone`];
    const both = [operation, now.get(name)];
    return [
      ...schemaChanges(both.map(requestOf), documents, true, `${name} request`),
      ...schemaChanges(both.map(responsesOf), documents, false, `${name} response`),
    ];
  });
}
