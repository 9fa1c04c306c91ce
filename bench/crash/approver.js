const { callIn } = require("./agents");

const INBOX = "subscription { pendingRequestEvents { request { id input sessionId answerable } } }";

/** The owner and the engineer on call answer each request once, when they may. It keeps when each answer left, and which were acknowledged. */
function startApprover(cluster) {
  const sentAt = new Map();
  const acknowledged = [];

  async function answer({ id, input, sessionId }, key) {
    const { name, plan } = callIn(input.command);
    if (sentAt.has(name)) return;
    sentAt.set(name, Date.now());
    const action = plan === "deny" ? "deny" : "allow";
    try {
      const { approval } = await cluster.post(
        `/v1/sessions/${sessionId}/answers`,
        { request_id: id, kind: "permission", action },
        key,
      );
      acknowledged.push({ name, id: approval.decision_id, action });
    } catch (error) {
      // An agent that is cut off withdraws its request.
      if (error.code !== "REQUEST_EXPIRED") throw error;
    }
  }

  async function follow(key) {
    for await (const { data, errors } of cluster.socket(key).iterate({ query: INBOX })) {
      if (errors) throw new Error(`The inbox was refused: ${JSON.stringify(errors)}`);
      const { request } = data.pendingRequestEvents;
      if (request?.answerable) void answer(request, key);
    }
  }
  for (const key of [cluster.approverToken, cluster.onCallToken]) void follow(key);
  return { sentAt, acknowledged };
}

module.exports = { startApprover };
