/** OpenAPI for the GET routes that stream their answer, and so are not in the route table. */
export const STREAMED_PATHS: Record<string, { summary: string; parameters: object[]; responses: object }> = {
  "/v1/sessions/{session_id}/events": {
    summary: "Stream a session's events: the stored ones, then live ones",
    parameters: [
      { name: "session_id", in: "path", required: true, schema: { type: "string" } },
      { name: "Last-Event-ID", in: "header", schema: { type: "string" } },
    ],
    responses: {
      200: {
        description: "Server-sent events.",
        content: { "text/event-stream": { schema: { type: "string" } } },
      },
    },
  },
  "/v1/audit/export": {
    summary: "Download the audit log, oldest first, with the filters of /v1/audit",
    parameters: [
      { name: "format", in: "query", schema: { enum: ["jsonl", "csv"], default: "jsonl" } },
      ...["action", "actor_id", "session_id", "agent_id", "call_id", "since", "until"].map((name) => ({
        name,
        in: "query",
        schema: { type: "string" },
      })),
    ],
    responses: {
      200: {
        description:
          "One entry on each line. A download that fails midway is cut off, and never ends cleanly.",
        content: {
          "application/x-ndjson": { schema: { type: "string" } },
          "text/csv": { schema: { type: "string" } },
        },
      },
    },
  },
};
