import { ACTOR, type Route } from "../shim/route";

export const receiptRoutes: Route[] = [
  {
    method: "GET",
    path: "/v1/receipts/{receipt_id}",
    summary: "Read a receipt",
    operation: `query ($receiptId: ID!) {
      receipt(id: $receiptId) {
        id operation targetRef actor { ${ACTOR} } status result error { code message } createdAt updatedAt
      }
    }`,
  },
];
