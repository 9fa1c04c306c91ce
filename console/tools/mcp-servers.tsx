import { Badge, Card, Divider, Group, Stack, Text, TextInput } from "@mantine/core";
import { Plug, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import {
  type Closable,
  Confirm,
  count,
  DialogButton,
  Empty,
  FormDialog,
  Hint,
  ListHeading,
  Loaded,
  Named,
  RowMenu,
  Safe,
  Section,
  useFields,
} from "../ui";
import { OperationBadge } from "./declaration";
import { DeclareSuggested, SeenToolFields } from "./declare-suggested";

const Servers = graphql(
  `
    query McpServers {
      mcpServers {
        name
        url
        credentialRef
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
  mutation DeleteMcpServer($name: String!) {
    deleteMcpServer(input: { name: $name }) {
      receiptId
    }
  }
`);

type Server = ResultOf<typeof Servers>["mcpServers"][number];

function ServerDialog({ server, onClose }: { server?: Server } & Closable): ReactNode {
  const register = useChange(Register, { inline: true, onSuccess: onClose });
  const { values, names, field } = useFields(
    { name: server?.name ?? "", url: server?.url ?? "", credentialRef: server?.credentialRef ?? "" },
    register.error,
  );
  const input = { ...values, name: values.name.trim(), credentialRef: values.credentialRef.trim() || null };
  const taken = useGraph(Servers, {}).data?.mcpServers.some(({ name, url }) => url && name === input.name);
  return (
    <FormDialog
      title={server ? "Edit the MCP server" : "Add an MCP server"}
      submit="Save server"
      change={register}
      fields={names}
      onSubmit={() => register.mutate({ input })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="tasks"
        description="Its tools are called mcp__NAME__TOOL."
        required
        disabled={!!server}
        data-autofocus
        {...field("name")}
      />
      {!server && taken && <Hint warning>This replaces the server that has this name.</Hint>}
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
    </FormDialog>
  );
}

function RemoveServer({ name, onClose }: { name: string } & Closable): ReactNode {
  const remove = useChange(Delete, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove this MCP server?"
      submit="Remove server"
      change={remove}
      onSubmit={() => remove.mutate({ name })}
      onClose={onClose}
    >
      New hosted sessions will not have <Safe>{name}</Safe>. The declarations of its tools stay.
    </Confirm>
  );
}

function ServerSection({ server, editable }: { server: Server; editable: boolean }): ReactNode {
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
      <RowMenu
        name={name}
        actions={[
          {
            label: url ? "Edit" : "Register",
            dialog: (close) => <ServerDialog server={server} onClose={close} />,
          },
          { label: "Remove", danger: true, dialog: (close) => <RemoveServer name={name} onClose={close} /> },
        ]}
      />
    </>
  );
  const address = url ? (
    <Safe>{credentialRef ? `${url}, with the credential ${credentialRef}` : url}</Safe>
  ) : (
    "Seen by a proxy. Hosted sessions do not reach it."
  );
  return (
    <Section title={name} description={address} actions={editable && actions}>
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
    <>
      <ListHeading
        title="MCP servers"
        description="Those that hosted sessions can reach, and those that a proxy has seen."
      >
        {editable && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <ServerDialog onClose={close} />}>
            Add server
          </DialogButton>
        )}
      </ListHeading>
      <Loaded query={useGraph(Servers, {})}>
        {({ mcpServers }) =>
          mcpServers.length > 0 ? (
            mcpServers.map((server) => (
              <ServerSection key={server.name} server={server} editable={editable} />
            ))
          ) : (
            <Card>
              <Empty icon={Plug} title="No MCP servers yet">
                A server gives agents tools of your own, and every call to them goes through the gate.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </>
  );
}
