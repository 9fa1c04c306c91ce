import { ACTOR, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

/** What an entry's hash covers, and the hash: a line of an export. */
export const SEALED_ENTRY = `id workspaceId action actor { ${ACTOR} displayName } sessionId agentId callId detail
  occurredAt previousHash hash`;

/** The filtered list, giving these fields of each entry. */
export function auditList(fields: string): Route {
  return {
    method: "GET",
    path: "/v1/audit",
    summary: "Read the audit log",
    operation: `query (
      $action: [String!], $actorId: ID, $sessionId: ID, $agentId: ID, $callId: ID,
      $since: DateTimeISO, $until: DateTimeISO, $order: AuditOrder, ${PAGE_VARIABLES}
    ) {
      auditEntries(
        actions: $action, actorId: $actorId, sessionId: $sessionId, agentId: $agentId, callId: $callId,
        since: $since, until: $until, order: $order, ${PAGE_ARGUMENTS}
      ) { items: nodes { ${fields} } pageInfo @flatten { nextCursor endCursor } }
    }`,
  };
}

export const auditRoutes: Route[] = [
  auditList(`${SEALED_ENTRY} decision call { summary reason input redaction inputSalt }`),
];
