import { costLimitRule } from "@escape.tech/graphql-armor-cost-limit";
import { maxAliasesRule } from "@escape.tech/graphql-armor-max-aliases";
import { maxDepthRule } from "@escape.tech/graphql-armor-max-depth";
import {
  type DocumentNode,
  GraphQLError,
  type GraphQLSchema,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
  parse,
  UniqueFragmentNamesRule,
  validate,
  type ValidationRule,
} from "graphql";
import { LRUCache } from "lru-cache";
import { ApiError } from "../../schema/errors";
import { limitsHit } from "../monitoring/metrics";
import { findListInsideItself, withListSizes } from "./lists";
import { findRepeatedField } from "./repeats";

const MAX_TOKENS = 2000;
const MAX_DEPTH = 15;
const MAX_ALIASES = 50;
const MAX_REPEATS = 50;

// The limits measure operations, so each fragment must belong to one.
const FRAGMENT_RULES = [UniqueFragmentNamesRule, NoFragmentCyclesRule, NoUnusedFragmentsRule];

function pastLimit(message: string): ApiError {
  limitsHit.inc({ limit: "query" });
  return new ApiError("BAD_REQUEST", message.replace("Syntax Error: ", ""), { reason_code: "query_limit" });
}

/** Runs before validation and planning, whose work grows much faster than a query's length. */
export class QueryLimits {
  private readonly rules: ValidationRule[];
  private readonly passed = new LRUCache<string, true>({
    maxSize: 1_000_000,
    sizeCalculation: (_, query) => query.length + 1,
  });

  constructor(
    private readonly schema: GraphQLSchema,
    maxCost: number,
  ) {
    this.rules = [
      maxDepthRule({ n: MAX_DEPTH, flattenFragments: true }),
      maxAliasesRule({ n: MAX_ALIASES, allowList: [] }),
      costLimitRule({ maxCost, objectCost: 1, depthCostFactor: 1, ignoreIntrospection: false }),
    ];
  }

  /** Throws a refusal for a query past a limit, and a plain `GraphQLError` for one that is malformed. */
  check(query: string): void {
    if (this.passed.get(query)) return;
    const document = parseWithinLimit(query);
    const [fault] = validate(this.schema, document, FRAGMENT_RULES);
    if (fault) throw fault;
    try {
      validate(this.schema, withListSizes(this.schema, document), this.rules);
    } catch (error) {
      throw error instanceof GraphQLError ? pastLimit(error.message) : error;
    }
    const repeated = findRepeatedField(document, MAX_REPEATS);
    if (repeated)
      throw pastLimit(`The field ${repeated} is selected more than ${MAX_REPEATS} times in one place.`);
    const list = findListInsideItself(this.schema, document);
    if (list) throw pastLimit(`The list ${list} cannot be selected inside itself.`);
    this.passed.set(query, true);
  }
}

function parseWithinLimit(query: string): DocumentNode {
  try {
    return parse(query, { maxTokens: MAX_TOKENS });
  } catch (error) {
    const isTooLong = error instanceof RangeError || /Parsing aborted\.$/.test((error as Error).message);
    throw isTooLong ? pastLimit(`Query token limit of ${MAX_TOKENS} exceeded.`) : error;
  }
}
