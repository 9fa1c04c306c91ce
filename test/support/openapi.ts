import Ajv from "ajv/dist/2020";
import addFormats from "ajv-formats";
import document from "../../schema/openapi.json";

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, code: { optimize: false } }));
const validators = new Map();

// A path with no parameter wins, as /v1/sessions/counts does over /v1/sessions/{session_id}.
const paths = Object.keys(document.paths)
  .sort((a, b) => a.split("{").length - b.split("{").length)
  .map((path) => ({ path, pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`) }));

function validatorFor(schema) {
  if (!validators.has(schema))
    validators.set(schema, ajv.compile({ ...schema, components: document.components }));
  return validators.get(schema);
}

/** Throws unless the committed OpenAPI document describes this answer. */
export function checkAgainstOpenApi(method, url, status, body) {
  const { pathname } = new URL(url);
  const operation = paths
    .filter(({ pattern }) => pattern.test(pathname))
    .map(({ path }) => document.paths[path][method.toLowerCase()])
    .find(Boolean);
  if (!operation && status === 404) return;
  const response = operation?.responses[status] ?? (status >= 400 ? operation?.responses.default : undefined);
  if (!response) throw new Error(`OpenAPI has no ${status} for ${method} ${pathname}`);
  const schema = response.content?.["application/json"]?.schema;
  const validate = schema && validatorFor(schema);
  if (validate && !validate(body)) {
    throw new Error(
      `${method} ${pathname} breaks OpenAPI: ${ajv.errorsText(validate.errors)}\n${JSON.stringify(body)}`,
    );
  }
}
