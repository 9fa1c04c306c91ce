import { List, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { type Closable, Confirm, Loaded, Safe } from "../ui";

const AgentKeys = graphql(`
  query MembersAgentKeys($email: String!) {
    members(q: $email, first: 100) {
      nodes {
        id
        agentKeys {
          id
          name
          scopes
          agentId
        }
      }
    }
  }
`);

const AgentName = graphql(`
  query KeysAgent($id: ID!) {
    agent(id: $id) {
      name
    }
  }
`);

const Disable = graphql(`
  mutation DisableMember($input: MemberInput!) {
    disableMember(input: $input) {
      receiptId
    }
  }
`);

type Key = ResultOf<typeof AgentKeys>["members"]["nodes"][number]["agentKeys"][number];

function fateOf({ scopes }: Key): string {
  if (!scopes.includes("SESSIONS_APPROVE")) return "keeps working";
  return scopes.length === 1 ? "is revoked, as it only answers requests" : "can no longer answer requests";
}

function KeyItem({ apiKey }: { apiKey: Key }): ReactNode {
  const agent = useGraph(AgentName, { id: apiKey.agentId ?? "" }).data?.agent;
  return (
    <List.Item>
      <Safe>{`${apiKey.name ?? "Unnamed key"}${agent ? ` (${agent.name})` : ""}`}</Safe> {fateOf(apiKey)}.
    </List.Item>
  );
}

function KeysMade({ keys }: { keys: Key[] }): ReactNode {
  if (keys.length === 0) return null;
  return (
    <>
      <Text>They made these agent keys, and may still hold them. Replace those that are not revoked.</Text>
      <List aria-label="Agent keys that they made">
        {keys.map((key) => (
          <KeyItem key={key.id} apiKey={key} />
        ))}
      </List>
    </>
  );
}

interface DisableMemberProps extends Closable {
  member: { id: string; displayName: string; email: string };
}

export function DisableMember({ member, onClose }: DisableMemberProps): ReactNode {
  const found = useGraph(AgentKeys, { email: member.email }, { once: true });
  const disable = useChange(Disable, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Disable this member?"
      submit="Disable member"
      change={disable}
      onSubmit={() => disable.mutate({ input: { userId: member.id } })}
      onClose={onClose}
    >
      <Stack gap="sm">
        <Text>
          <Safe>{member.displayName}</Safe> is logged out at once. Their personal keys and pending invites are
          revoked, their open requests withdrawn and their hosted turns stopped. Enabling them again brings
          none of it back.
        </Text>
        <Loaded query={found}>
          {({ members }) => (
            <KeysMade keys={members.nodes.find(({ id }) => id === member.id)?.agentKeys ?? []} />
          )}
        </Loaded>
      </Stack>
    </Confirm>
  );
}
