import { Badge, Card, Divider, Group, Stack, Text, TextInput } from "@mantine/core";
import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { credentialWarning, type FieldsProps, type Registry, RegistryScreen } from "../registry/registry";
import { count, DialogButton, Empty, Named, Safe, Section } from "../ui";
import { OperationBadge } from "./declaration";
import { DeclareSuggested, SeenToolFields } from "./declare-suggested";

const Servers = graphql(
  `
    query McpServers {
      mcpServers {
        name
        url
        credentialRef
        revision
        tools {
          ...SeenToolFields
        }
      }
    }
  `,
  [SeenToolFields],
);

const Register = graphql(`
  mutation RegisterMcpServer($input: RegisterMcpServerInput!) {
    registerMcpServer(input: $input) {
      receiptId
    }
  }
`);

const Delete = graphql(`
  mutation DeleteMcpServer($input: DeleteMcpServerInput!) {
    deleteMcpServer(input: $input) {
      receiptId
    }
  }
`);

type Server = ResultOf<typeof Servers>["mcpServers"][number];

type Values = Record<"name" | "url" | "credentialRef", string>;

function Fields({ field }: FieldsProps<Values>): ReactNode {
  return (
    <>
      <TextInput
        label="Name"
        placeholder="tasks"
        description="Its tools are called mcp__NAME__TOOL."
        required

        data-autofocus
        {...field("name")}
      />

      <TextInput
        label="Address"
        placeholder="https://tasks.example.com/mcp"
        description="Streamable HTTP. Every member can read it, so put no secret in it."
        required
        {...field("url")}
      />
      <TextInput
        label="Credential (optional)"
        description="The name of the bearer token's file on the worker, never the token itself."
        {...field("credentialRef")}
      />
    </>
  );
}

const SERVERS: Registry<Server, Values, "name"> = {
  words: {
    title: "MCP servers",
    description: "Those that agents reach, hosted or at /mcp/NAME, and those that a proxy has seen.",
    add: "Add server",
    addTitle: "Add an MCP server",
    editTitle: "Edit the MCP server",
    save: "Save server",
    remove: "Remove",
    removeTitle: "Remove this MCP server?",
    removeSubmit: "Remove server",
  },
  key: "name",
  blank: { name: "", url: "", credentialRef: "" },
  optional: ["credentialRef"],
  valuesOf: ({ name, url, credentialRef }) => ({ name, url: url ?? "", credentialRef: credentialRef ?? "" }),
  fieldWords: { url: "Address", credentialRef: "Credential" },
  Fields,
  warningsOf: (values, saved) => [
    credentialWarning(values, saved),
    saved?.credentialRef &&
      !values.credentialRef.trim() &&
      "With no credential, agents whose card names none get this server too.",
  ],
  Removal: ({ entry }) => (
    <>
      New hosted sessions will not have <Safe>{entry.name}</Safe>. The declarations of its tools stay.
    </>
  ),
  save: Register,
  remove: Delete,
};

/** It has no `menu` for a viewer who may not change it. */
function ServerSection({ server, menu }: { server: Server; menu: ReactNode }): ReactNode {
  const { name, url, credentialRef, tools } = server;
  const undeclared = tools.filter(({ declaration }) => !declaration);
  const actions = (
    <>
      {undeclared.length > 0 && (
        <DialogButton
          variant="default"
          size="compact-sm"
          dialog={(close) => <DeclareSuggested tools={undeclared} onClose={close} />}
        >
          Declare {count(undeclared.length, "tool")}
        </DialogButton>
      )}
      {menu}
    </>
  );
  const address = url ? (
    <Safe>{credentialRef ? `${url}, with the credential ${credentialRef}` : url}</Safe>
  ) : (
    "Seen by a proxy. Hosted sessions do not reach it."
  );
  return (
    <Section title={name} description={address} actions={menu && actions}>
      <Divider color="var(--line)" />
      {tools.length === 0 && (
        <Text c="dimmed">Its tools appear here once a session has connected to it.</Text>
      )}
      <Stack gap="sm">
        {tools.map(({ name, description, declaration }) => (
          <Group key={name} justify="space-between" wrap="nowrap">
            <Named name={name} detail={description} />
            {declaration ? (
              <OperationBadge operation={declaration.operation} />
            ) : (
              <Badge color="gray">Not declared</Badge>
            )}
          </Group>
        ))}
      </Stack>
    </Section>
  );
}

export function McpServers({ editable }: { editable: boolean }): ReactNode {
  return (
    <RegistryScreen
      registry={SERVERS}
      query={useGraph(Servers, {})}
      entriesOf={({ mcpServers }) => mcpServers}
      editable={editable}
    >
      {(servers, menuOf) =>
        servers.length > 0 ? (
          servers.map((server) => (
            <ServerSection key={server.name} server={server} menu={menuOf && menuOf(server)} />
          ))
        ) : (
          <Card>
            <Empty icon={Plug} title="No MCP servers yet">
              A server gives agents tools of your own, and every call to them goes through the gate.
            </Empty>
          </Card>
        )
      }
    </RegistryScreen>
  );
}
