const { callIn } = require("./agents");

const INBOX = "subscription { pendingRequestEvents { change request { id input session { id } } } }";

/** Answers each card that the inbox shows, once. It keeps when each answer left, and which were acknowledged. */
function startApprover(cluster) {
  const sentAt = new Map();
  const acknowledged = [];

  async function answer({ id, input, session }) {
    const { name, plan } = callIn(input);
    if (sentAt.has(name)) return;
    sentAt.set(name, Date.now());
    const action = plan === "deny" ? "deny" : "allow";
    try {
      const { approval } = await cluster.post(
        `/v1/sessions/${session.id}/answers`,
        { request_id: id, kind: "permission", action },
        cluster.approverToken,
      );
      acknowledged.push({ name, id: approval.decision_id, action });
    } catch (error) {
      // An agent that is cut off withdraws its request.
      if (error.code !== "REQUEST_EXPIRED") throw error;
    }
  }

  (async () => {
    for await (const { data, errors } of cluster.socket().iterate({ query: INBOX })) {
      if (errors) throw new Error(`The inbox was refused: ${JSON.stringify(errors)}`);
      const { change, request } = data.pendingRequestEvents;
      if (change === "OPENED") void answer(request);
    }
  })();
  return { sentAt, acknowledged };
}

module.exports = { startApprover };
