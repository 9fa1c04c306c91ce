import type { FastifyReply } from "fastify";
import { z } from "zod";
import { ErrorCode, invalid, type Issue, ApiError } from "../../../schema/errors";

export const errorBody = z.object({
  error: z.object({
    code: z.enum(Object.values(ErrorCode)),
    message: z.string(),
    retryable: z.boolean(),
    request_id: z.string().describe("The same as the X-Request-Id header."),
    details: z.record(z.string(), z.unknown()).nullable(),
  }),
});

/** Returns whether a retry may succeed. */
export function setRetryAfter(reply: FastifyReply, { status, details }: ApiError): boolean {
  const retryable = status === 429 || status === 503;
  if (retryable) reply.header("retry-after", String(details?.retry_after_seconds ?? 1));
  return retryable;
}

export function sendRestError(reply: FastifyReply, refusal: ApiError): void {
  const { code, message, details, status } = refusal;
  const retryable = setRetryAfter(reply, refusal);
  const body: z.infer<typeof errorBody> = {
    error: { code, message, retryable, request_id: reply.request.id, details },
  };
  reply.code(status).send(body);
}

/** Names each fault by its place in the request, and not in the operation that the request became. */
export function inWireNames(refusal: ApiError, wirePath: (path: string) => string): ApiError {
  const { issues, ...rest } = refusal.details ?? {};
  // A rules file's faults have lines in place of paths.
  if (!Array.isArray(issues) || !issues.every((issue: object) => "path" in issue)) return refusal;
  const renamed = invalid(
    ...(issues as Issue[]).map(({ path, message }) => ({ path: wirePath(path), message })),
  );
  return new ApiError(refusal.code, renamed.message, { ...rest, ...renamed.details });
}
