import { allow, control, deny, eventually, newWorkspace } from "../../support";
import { newMachine } from "./machine";

/**
 * The owner of a new workspace, at a machine that holds their key. They start one attached session at a
 * time, so what concerns a session is about their latest.
 */
export async function attachedUser(server?) {
  const workspace = await newWorkspace(server);
  const { owner } = workspace;
  const { url, secret: key } = await owner.key(["sessions:read", "sessions:write"]);

  async function cards() {
    const { pendingRequests } = await owner.graphql(
      "{ pendingRequests(first: 10) { nodes { id tool input reason session { id } } } }",
    );
    return pendingRequests.nodes;
  }

  const hasCards = (count) =>
    eventually(async () => {
      const open = await cards();
      expect(open).toHaveLength(count);
      return open;
    });

  const session = async () => (await owner.get("/v1/sessions")).items[0];

  /** The data of the session's first event of this type that passes the test. */
  async function event(type, passes = (_data) => true) {
    const events = await owner.events((await session()).id);
    const { data } = await events.next((item) => item.event === type && passes(item.data));
    events.close();
    return data;
  }

  /** Each of the session's requests, oldest first: its call's state, and where it was answered. */
  async function answered() {
    const { session: found } = await owner.graphql(
      `query ($id: ID!) { session(id: $id) { requests { nodes { createdAt state answers { surface } } } } }`,
      { id: (await session()).id },
    );
    return found.requests.nodes
      .sort((left, right) => left.createdAt.localeCompare(right.createdAt))
      .map(({ state, answers }) => [state, answers[0]?.surface].map((word) => word?.toLowerCase()));
  }

  return {
    ...newMachine({ COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key }),
    ...{ url, key, owner, workspace, cards, hasCards, session, event, answered },
    toolUse: (callId) => event("tool_use", ({ tool_call }) => tool_call.id === callId),
    card: async () => (await hasCards(1))[0],
    allow: (card) => allow(owner, card.session.id, card.id),
    deny: (card, reason?) => deny(owner, card.session.id, card.id, reason),
    result: (callId) => event("tool_result", ({ tool_use_id }) => tool_use_id === callId),
    hookReports: async () =>
      (await owner.graphql("{ members { nodes { hookReports { program version } } } }")).members.nodes[0]
        .hookReports,
    closeSession: async () => control(owner, (await session()).id, "close"),
  };
}
