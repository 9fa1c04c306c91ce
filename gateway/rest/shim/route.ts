import type { z } from "zod";
import type { Variables } from "../../graph";
import type { LongPoll } from "../../long-poll";

export type WireObject = Record<string, unknown>;

/**
 * One route of the shim: a GraphQL operation and its place on the wire. All else follows from the operation.
 *
 * In: each variable is a field of the request under its snake_case name, and `$input` stands for all the
 * fields of its type. A field named in the path comes from there; the others come from the query string
 * (GET and DELETE) or the body. `idempotencyKey` comes from the header.
 *
 * Out: the value of the operation's one root field, with snake_case keys and enums spelled as in the code.
 * These directives shape it, and never reach the graph:
 * - `@flatten` puts an object's fields in its parent;
 * - `@pluck` replaces an object by its only field;
 * - `@omitNull` leaves a null field out;
 * - `... @nest(as: "name") { … }` gathers fields in an object;
 * - `name: __typename @literal(value: …)` is a constant.
 * An operation with several root fields, or one with an alias, answers with all of them as an object.
 */
export interface Route {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Such as `/v1/teams/{team_id}`. */
  path: string;
  summary: string;
  operation: string;
  /** 200 by default. 204 sends no body. */
  status?: 201 | 202 | 204;
  /** Requires the Idempotency-Key header. Other routes ignore it. */
  idempotent?: true;
  /** Request fields that are no variable. `adapt` turns them into the variables listed in `derived`. */
  extra?: { fields: Record<string, z.ZodType>; derived: string[]; adapt: (fields: WireObject) => Variables };
  /** Answers without a nested field that the caller may not read, where it would otherwise refuse. */
  skipsForbiddenFields?: true;
  /** Adds `wait_seconds` to the body. */
  longPoll?: LongPoll<WireObject>;
  maxBodyBytes?: number;
}

/** The selection of a connection that gives `{items, next_cursor}`. */
export function page(fields: string): string {
  return `{ items: nodes { ${fields} } pageInfo @flatten { nextCursor } }`;
}

export const PAGE_VARIABLES = "$limit: Int, $cursor: String";
export const PAGE_ARGUMENTS = "first: $limit, after: $cursor";

export const ACTOR = "principal { kind id } actorUserId agentId";

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
