// What travels between the gateway and a subgraph that runs apart. The subgraph gets the credential
// itself and never a claim about who is asking, so it need not trust whoever reaches it.
import type { IncomingHttpHeaders } from "node:http";
import type { RequestFacts } from "../schema/context";
import { bearerCredential } from "./authentication";

const LOGIN_HEADER = "x-countersign-login";

export function forwardedHeaders({ id, credential, fromOwnPage }: RequestFacts): Record<string, string> {
  return {
    "content-type": "application/json",
    "x-request-id": id,
    ...(fromOwnPage && { "x-requested-with": "gateway" }),
    ...(credential?.source === "header" && { authorization: `Bearer ${credential.secret}` }),
    ...(credential?.source === "cookie" && { [LOGIN_HEADER]: credential.secret }),
  };
}

export function forwardedFacts(
  headers: IncomingHttpHeaders,
): Pick<RequestFacts, "credential" | "fromOwnPage"> {
  const fromOwnPage = headers["x-requested-with"] !== undefined;
  if (headers.authorization !== undefined)
    return { fromOwnPage, credential: bearerCredential(headers.authorization) };
  const login = headers[LOGIN_HEADER];
  return { fromOwnPage, credential: typeof login === "string" ? { source: "cookie", secret: login } : null };
}
