import {
  createSourceEventStream,
  type DocumentNode,
  execute,
  type ExecutionResult,
  getOperationAST,
  GraphQLError,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionNode,
  validate,
} from "graphql";
import { Rule } from "../schema/access";
import type { RequestContext, Services } from "../schema/context";
import type { Subgraph } from "../schema/subgraph";
import { readContract } from "./contracts";
import { dataSourceOf, type Executor } from "./data-sources";
import { type Federation, loadFederation, type RunFederated } from "./federation";
import { publicResult } from "./public-errors";
import { remoteUrl } from "./subgraphs";

export type Variables = Record<string, unknown>;

export type PreparedOperation = { document: DocumentNode; definition: OperationDefinitionNode } & (
  | { /** The schema in this process that answers all of it. */ schema: GraphQLSchema }
  | { runFederated: RunFederated }
);

/** The supergraph: runs operations that are prepared once and used often, and subscriptions. */
export class Graph {
  readonly api: GraphQLSchema;

  private constructor(
    readonly supergraphSdl: string,
    private readonly federation: Federation,
    private readonly subgraphs: Subgraph[],
    private readonly services: Services,
  ) {
    this.api = federation.api;
  }

  static async load(subgraphs: Subgraph[], services: Services): Promise<Graph> {
    const sdl = readContract("supergraph.graphql");
    const sources = new Map(
      subgraphs.map(({ name, schema }) => [name, dataSourceOf(schema, remoteUrl(name, services.settings))]),
    );
    const federation = await loadFederation(sdl, sources, services.log);
    return new Graph(sdl, federation, subgraphs, services);
  }

  /** The document must be valid. */
  prepare(document: DocumentNode, operationName?: string): PreparedOperation {
    const definition = getOperationAST(document, operationName);
    if (!definition) {
      throw new GraphQLError(
        operationName
          ? `Unknown operation named "${operationName}".`
          : "Must provide operation name if query contains multiple operations.",
      );
    }
    const schema = this.localSchemaFor(document, definition);
    return schema
      ? { document, definition, schema }
      : { document, definition, runFederated: this.federation.prepare(document, operationName) };
  }

  /** The rule of the operation's first field. */
  rootRule({ definition }: PreparedOperation): Rule | null {
    const root = this.ownerOf(definition)?.schema.getRootType(definition.operation);
    return Rule.of(root?.getFields()[firstFieldName(definition)]?.astNode);
  }

  async execute(
    operation: PreparedOperation,
    variables: Variables,
    ctx: RequestContext,
  ): Promise<ExecutionResult> {
    return publicResult(await run(operation, variables, ctx, execute), ctx);
  }

  /**
   * The owning subgraph's part runs in this process, wherever its other fields do, and each event is then
   * completed as a query would be. The stream ends when the request's signal aborts.
   */
  async subscribe(
    operation: PreparedOperation,
    variables: Variables,
    ctx: RequestContext,
  ): Promise<AsyncGenerator<ExecutionResult> | ExecutionResult> {
    let opened: Promise<AsyncIterable<unknown> | ExecutionResult> | undefined;
    const notOpened = await run(operation, variables, ctx, (args) => {
      opened = createSourceEventStream(args);
      return opened.then(() => ({ data: {} }));
    });
    const events = (await opened) ?? notOpened;
    if (!(Symbol.asyncIterator in events)) return publicResult(events, ctx);

    return (async function* () {
      for await (const rootValue of events) {
        const eventCtx = ctx.fork();
        const result = await run(operation, variables, eventCtx, (args) => execute({ ...args, rootValue }));
        yield publicResult(result, eventCtx);
      }
    })();
  }

  private ownerOf(definition: OperationDefinitionNode): Subgraph | undefined {
    const name = firstFieldName(definition);
    return this.subgraphs.find(({ schema }) => schema.getRootType(definition.operation)?.getFields()[name]);
  }

  /** With one subgraph to ask, and that one in this process, there is nothing to plan or merge. */
  private localSchemaFor(document: DocumentNode, definition: OperationDefinitionNode): GraphQLSchema | null {
    const { selections } = definition.selectionSet;
    // The planner's own model of introspection is out of date, and would refuse `isOneOf`.
    if (selections.every(isIntrospection)) return this.api;
    // A subgraph would answer a question about the schema for itself, and not for the supergraph.
    if (selections.some((selection) => selection.kind !== "Field" || isIntrospection(selection))) return null;
    const owner = this.ownerOf(definition);
    if (!owner) return null;
    const isHere = definition.operation === "subscription" || !remoteUrl(owner.name, this.services.settings);
    return isHere && validate(owner.schema, document).length === 0 ? owner.schema : null;
  }
}

/** `runHere` runs an operation that one schema answers, and the owning subgraph's part of a subscription. */
function run(
  operation: PreparedOperation,
  variableValues: Variables,
  ctx: RequestContext,
  runHere: Executor,
): Promise<ExecutionResult> | ExecutionResult {
  if ("runFederated" in operation)
    return operation.runFederated(variableValues, { ctx, runSubscription: runHere });
  const { schema, document, definition } = operation;
  return runHere({
    schema,
    document,
    operationName: definition.name?.value,
    variableValues,
    contextValue: ctx,
  });
}

function firstFieldName({ selectionSet: { selections } }: OperationDefinitionNode): string {
  return selections[0]?.kind === "Field" ? selections[0].name.value : "";
}

function isIntrospection(selection: SelectionNode): boolean {
  return selection.kind === "Field" && selection.name.value.startsWith("__");
}
