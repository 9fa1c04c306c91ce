import { page, PAGE_ARGUMENTS, PAGE_VARIABLES, type Route } from "../shim/route";

const NOTICE = `id event requestId summary webhookId receiverKind receiverName state attempts responseStatus problem
  createdAt lastAttemptAt nextAttemptAt`;
const WEBHOOK = "id kind name teamId teamName createdAt";
const TESTED = `{ notice { ${NOTICE} } receiptId }`;

export const noticeRoutes: Route[] = [
  {
    method: "POST",
    path: "/v1/webhooks",
    summary: "Add a signed webhook or a Slack incoming webhook",
    status: 201,
    operation: `mutation ($input: CreateWebhookInput!) {
      createWebhook(input: $input) { webhook { ${WEBHOOK} } secret receiptId }
    }`,
  },
  {
    method: "GET",
    path: "/v1/webhooks",
    summary: "List webhooks",
    operation: `query (${PAGE_VARIABLES}) { webhooks(${PAGE_ARGUMENTS}) ${page(WEBHOOK)} }`,
  },
  {
    method: "DELETE",
    path: "/v1/webhooks/{webhook_id}",
    summary: "Remove a webhook",
    operation: `mutation ($input: WebhookInput!) { deleteWebhook(input: $input) { receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/webhooks/{webhook_id}/test",
    summary: "Send a webhook a test notice",
    status: 202,
    operation: `mutation ($input: WebhookInput!) { testWebhook(input: $input) ${TESTED} }`,
  },
  {
    method: "GET",
    path: "/v1/notices",
    summary: "Read the delivery log",
    operation: `query ($webhookId: ID, $state: NoticeState, ${PAGE_VARIABLES}) {
      notices(webhookId: $webhookId, state: $state, ${PAGE_ARGUMENTS}) ${page(NOTICE)}
    }`,
  },
  {
    method: "GET",
    path: "/v1/web-push",
    summary: "Read the key to subscribe with, and whether this login has subscribed",
    operation: `query { webPush { publicKey subscribed } }`,
  },
  {
    method: "PUT",
    path: "/v1/web-push",
    summary: "Subscribe this browser to Web Push",
    operation: `mutation ($input: SubscribeWebPushInput!) { subscribeWebPush(input: $input) { receiptId } }`,
  },
  {
    method: "DELETE",
    path: "/v1/web-push",
    summary: "Stop Web Push to this browser",
    operation: `mutation { unsubscribeWebPush { receiptId } }`,
  },
  {
    method: "POST",
    path: "/v1/web-push/test",
    summary: "Send this browser a test notice",
    status: 202,
    operation: `mutation { testWebPush ${TESTED} }`,
  },
];
