// What travels between the gateway and a subgraph that runs apart. The subgraph gets the credential
// itself and never a claim about who is asking, so it need not trust whoever reaches it.
import type { IncomingHttpHeaders } from "node:http";
import type { RequestFacts } from "../schema/context";
import { bearerCredential } from "./authentication";

const LOGIN_HEADER = "x-countersign-login";
/** Only ever recorded: nothing is decided on it. */
const ADDRESS_HEADER = "x-countersign-address";

export function forwardedHeaders({
  id,
  credential,
  fromOwnPage,
  ipAddress,
}: RequestFacts): Record<string, string> {
  return {
    "content-type": "application/json",
    "x-request-id": id,
    ...(ipAddress && { [ADDRESS_HEADER]: ipAddress }),
    ...(fromOwnPage && { "x-requested-with": "gateway" }),
    ...(credential?.source === "header" && { authorization: `Bearer ${credential.secret}` }),
    ...(credential?.source === "cookie" && { [LOGIN_HEADER]: credential.secret }),
  };
}

export function forwardedFacts(
  headers: IncomingHttpHeaders,
): Pick<RequestFacts, "credential" | "fromOwnPage" | "ipAddress"> {
  const facts = {
    fromOwnPage: headers["x-requested-with"] !== undefined,
    ipAddress: headers[ADDRESS_HEADER]?.toString(),
  };
  if (headers.authorization !== undefined)
    return { ...facts, credential: bearerCredential(headers.authorization) };
  const login = headers[LOGIN_HEADER];
  return { ...facts, credential: typeof login === "string" ? { source: "cookie", secret: login } : null };
}
