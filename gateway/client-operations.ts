import { GraphQLError, parse, validate } from "graphql";
import { LRUCache } from "lru-cache";
import { ApiError } from "../schema/errors";
import type { Graph, PreparedOperation } from "./graph";
import { refuseInexactLiterals } from "./inexact-numbers";
import { costOfQuery } from "./limits/fair-share";
import type { QueryLimits } from "./limits/query";

function keyOf(query: string, operationName?: string | null): string {
  return `${operationName?.length ?? 0} ${operationName ?? ""}${query}`;
}

/** The operations that clients send, each checked and prepared once. */
export class ClientOperations {
  private readonly prepared = new LRUCache<string, PreparedOperation>({
    maxSize: 500_000,
    sizeCalculation: (_, key) => key.length + 500,
  });

  constructor(
    private readonly graph: Graph,
    private readonly limits: QueryLimits,
  ) {}

  /** What it would take of the event loop to prepare it. */
  costOf(query: string, operationName?: string | null): number {
    return this.prepared.has(keyOf(query, operationName)) ? 0 : costOfQuery(query);
  }

  prepare(query: string, operationName?: string | null): PreparedOperation {
    const key = keyOf(query, operationName);
    const known = this.prepared.get(key);
    if (known) return known;
    try {
      this.limits.check(query);
      const document = parse(query);
      const [fault] = validate(this.graph.api, document);
      if (fault) throw fault;
      refuseInexactLiterals(document);
      const operation = this.graph.prepare(document, operationName || undefined);
      this.prepared.set(key, operation);
      return operation;
    } catch (error) {
      const isMalformed = error instanceof GraphQLError && !(error instanceof ApiError);
      throw isMalformed ? new ApiError("BAD_REQUEST", error.message) : error;
    }
  }
}
