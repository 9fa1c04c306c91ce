// An agent on `countersign/client`, whose one tool waits for its approval.
const { openSession } = require("../../../dist/client");

const [url, key] = process.argv.slice(2);

openSession({ url, key }).then((session) => {
  let ranAt;
  const tool = session.wrap("create_task", () => void (ranAt = process.hrtime.bigint()));
  const onWaiting = (card) =>
    process.send({ url, path: `/v1/sessions/${session.id}/answers`, requestId: card.url.split("/").pop() });
  process.on("message", () =>
    tool({ title: "Renew the domain" }, { onWaiting }).then(() => process.send({ ranAt })),
  );
  process.send({ sessionId: session.id });
});
