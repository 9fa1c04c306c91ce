export const SCHEMA_DESCRIPTION = `Countersign decides which tools an agent has, holds a risky call until the right person answers, and records who allowed what.

Credentials. Send a key as \`Authorization: Bearer <secret>\`. Or call \`login\`, which sets a cookie; it and every POST with that cookie need the header \`X-Requested-With\`, with any value. With an Authorization header the cookie is ignored. Introspection needs no credential. A guarded field's description ends with its rule, and /schema.graphql has the same rules as directives.

Subscriptions. Open a WebSocket to this same address with the graphql-ws protocol (\`graphql-transport-ws\`), and pass \`{ "Authorization": "Bearer <secret>" }\` as \`connectionParams\`. A page of the same origin can rely on the cookie. A stream completes when its viewer loses access.

Errors. A refusal has \`extensions.code\`, one of ErrorCode, and may have \`extensions.details\`. What the caller may not see is NOT_FOUND, and a reference to it is null.

Retries. Give a mutation an \`idempotencyKey\`, and a repeat with the same input changes nothing more.`;
