import { Badge } from "@mantine/core";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../policy/visible";
import { serverNow } from "../api/clock";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, usePages } from "../api/hooks";
import {
  Ago,
  Chips,
  type Closable,
  Confirm,
  DataTable,
  DialogButton,
  Empty,
  Listed,
  Muted,
  Named,
  Safe,
} from "../ui";
import { scopeName } from "./new-key";

const Keys = graphql(`
  query ApiKeys($kind: KeyKind!, $agentId: ID, $after: String) {
    apiKeys(kind: $kind, agentId: $agentId, after: $after) {
      nodes {
        id
        name
        scopes
        expiresAt
        revokedAt
        lastUsedAt
        createdByUser {
          displayName
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const Revoke = graphql(`
  mutation RevokeApiKey($input: RevokeApiKeyInput!) {
    revokeApiKey(input: $input) {
      receiptId
    }
  }
`);

type Key = ResultOf<typeof Keys>["apiKeys"]["nodes"][number];

function nameOf({ name }: Key): string {
  return name ?? "Unnamed key";
}

function endOf({ revokedAt, expiresAt }: Key): string | null {
  if (revokedAt) return "Revoked";
  return expiresAt && Date.parse(expiresAt) <= serverNow() ? "Expired" : null;
}

function RevokeKey({ apiKey, onClose }: { apiKey: Key } & Closable): ReactNode {
  const revoke = useChange(Revoke, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Revoke this key?"
      submit="Revoke key"
      change={revoke}
      onSubmit={() => revoke.mutate({ input: { keyId: apiKey.id } })}
      onClose={onClose}
    >
      <Safe>{nameOf(apiKey)}</Safe> stops working at once, and so do the agents that were attached with it.
      This cannot be undone.
    </Confirm>
  );
}

/** The viewer's personal keys, or this agent's. */
export function KeyList({ agentId }: { agentId?: string }): ReactNode {
  const pages = usePages(Keys, { kind: agentId ? "AGENT" : "PERSONAL", agentId }, ({ apiKeys }) => apiKeys);
  const empty = (
    <Empty icon={KeyRound} title="No keys yet">
      A key connects Claude Code, an MCP client or your own program.
    </Empty>
  );
  return (
    <Listed pages={pages} empty={empty}>
      {(keys) => (
        <DataTable
          label="Keys"
          rows={keys}
          rowKey={({ id }) => id}
          columns={{
            Key: (key) => (
              <Named
                name={nameOf(key)}
                detail={agentId && `Made by ${key.createdByUser.displayName}`}
                badge={endOf(key) && <Badge color="gray">{endOf(key)}</Badge>}
              />
            ),
            Scopes: ({ scopes }) => <Chips names={scopes.map(scopeName)} />,
            "Last used": ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : <Muted>Never</Muted>),
            Expires: ({ expiresAt, revokedAt }) =>
              !revokedAt && (expiresAt ? <Ago at={expiresAt} /> : <Muted>Never</Muted>),
          }}
          actions={(key) =>
            !endOf(key) && (
              <DialogButton
                variant="subtle"
                size="compact-sm"
                aria-label={`Revoke ${visible(nameOf(key))}`}
                dialog={(close) => <RevokeKey apiKey={key} onClose={close} />}
              >
                Revoke
              </DialogButton>
            )
          }
        />
      )}
    </Listed>
  );
}
