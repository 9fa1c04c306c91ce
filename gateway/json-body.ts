import { ApiError } from "../schema/errors";
import { refuseInexactJson } from "./inexact-numbers";

/** An empty body is `{}`. The error never quotes the body, which may hold a secret. */
export function parseJson(body: unknown): unknown {
  const text = typeof body === "string" ? body.trim() : "";
  refuseInexactJson(text);
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch (error) {
    const position = /position \d+/.exec((error as Error).message);
    throw new ApiError("BAD_REQUEST", `The body is not valid JSON${position ? `, at ${position[0]}` : ""}.`);
  }
}
