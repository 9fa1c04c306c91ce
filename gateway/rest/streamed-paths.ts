/** OpenAPI for the GET routes that stream their answer, and so are not in the route table. */
export const STREAMED_PATHS: Record<string, { summary: string; parameters: object[]; responses: object }> = {
  "/v1/sessions/{session_id}/events": {
    summary: "Stream a session's events: the stored ones, then live ones",
    parameters: [
      { name: "session_id", in: "path", required: true, schema: { type: "string" } },
      { name: "Last-Event-ID", in: "header", schema: { type: "string" } },
    ],
    responses: {
      200: { description: "Server-sent events.", content: { "text/event-stream": { schema: { type: "string" } } } },
    },
  },
};
