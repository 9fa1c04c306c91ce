import {
  type DocumentNode,
  getOperationAST,
  type GraphQLSchema,
  Kind,
  parse,
  validate,
  visit,
} from "graphql";
import { RequestShape } from "./requests";
import { type ResponseShape, responseShape, withoutShaping } from "./responses";
import { type Route, snakeCase } from "./route";

export interface CompiledRoute {
  document: DocumentNode;
  request: RequestShape;
  response: ResponseShape;
  /** Turns the path of a fault in the operation's arguments into its path in the request. */
  wirePath: (path: string) => string;
}

function wirePaths(document: DocumentNode): CompiledRoute["wirePath"] {
  const variableOf = new Map<string, string>();
  visit(document, {
    enter(node) {
      const isArgument = node.kind === Kind.ARGUMENT || node.kind === Kind.OBJECT_FIELD;
      if (isArgument && node.value.kind === Kind.VARIABLE)
        variableOf.set(node.name.value, node.value.name.value);
    },
  });
  return (path) => snakeCase(path.replace(/^\w+/, (name) => variableOf.get(name) ?? name));
}

export function compileRoute(route: Route, api: GraphQLSchema): CompiledRoute {
  const written = parse(route.operation);
  const document = withoutShaping(written);
  const operation = getOperationAST(written);
  const faults = validate(api, document);
  if (!operation || faults.length > 0) {
    throw new Error(`${route.method} ${route.path}: ${faults.map(({ message }) => message).join(" ")}`);
  }
  return {
    document,
    request: new RequestShape(route, operation, api),
    response: responseShape(operation, api),
    wirePath: wirePaths(document),
  };
}
