import { randomBytes } from "node:crypto";
import { Api, WORKER_TOKEN } from "../support";

const letters = (length) => randomBytes(length).toString("hex").slice(0, length);

/** Made here, so that no scanner takes this repository to hold one. */
export const newToken = () => `ghp_${letters(36)}`;
export const newWord = () => `word${letters(12)}`;

export const setPolicy = (ws, body) => ws.owner.patch(`/v1/workspaces/${ws.id}/data-policy`, body);

export async function eventsOf(api, sessionId) {
  const { session } = await api.graphql("query ($id: ID!) { session(id: $id) { lastEventCursor } }", {
    id: sessionId,
  });
  const stream = await api.events(sessionId);
  await stream.next(({ id }) => id === session.lastEventCursor);
  stream.close();
  return stream.items;
}

export async function requestOf(api, id) {
  const fields = `input redaction summary reason riskyParts { reason } folder questions { prompt }
    questionAnswers { question freeText } result { content } answers { decision reason answeredBy { actorUserId } }`;
  return (await api.graphql(`query ($id: ID!) { request(id: $id) { ${fields} } }`, { id })).request;
}

/** Where the text is found: in what the API shows of the session and in any row of any table. */
export async function placesOf(text, { server, owner }, sessionId) {
  const shown = {
    session: await owner.get(`/v1/sessions/${sessionId}`),
    events: await eventsOf(owner, sessionId),
    audit: await owner.get(`/v1/audit?session_id=${sessionId}&limit=100`),
  };
  const places = Object.keys(shown).filter((name) => JSON.stringify(shown[name]).includes(text));
  const tables = await server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const searches = tables.map(
    ({ tablename }) =>
      `SELECT '${tablename} table' AS place FROM ${tablename} each WHERE strpos(each::text, $1) > 0`,
  );
  return [...places, ...(await server.sql(searches.join(" UNION "), [text])).map(({ place }) => place)];
}

/** Takes the next turn as a worker would, on a server that has none. */
export async function claimTurn({ url }) {
  const { claim } = await Api.bearer(url, WORKER_TOKEN).post("/worker/claim", { sandboxed: true });
  return { ...claim, api: Api.bearer(url, claim.lease_token) };
}
