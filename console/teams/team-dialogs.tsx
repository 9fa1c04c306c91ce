import { Anchor, List, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { type Closable, Confirm, FormDialog, gained, Safe, useFields, useLeave } from "../ui";

const CreateTeam = graphql(`
  mutation CreateTeam($input: CreateTeamInput!) {
    createTeam(input: $input) {
      team {
        id
      }
    }
  }
`);

const Rename = graphql(`
  mutation RenameTeam($input: RenameTeamInput!) {
    renameTeam(input: $input) {
      receiptId
    }
  }
`);

const Delete = graphql(`
  mutation DeleteTeam($input: DeleteTeamInput!) {
    deleteTeam(input: $input) {
      receiptId
    }
  }
`);

const AgentNames = graphql(`
  query AgentNames($ids: [ID!]!) {
    agents(ids: $ids, first: 100) {
      nodes {
        id
        name
      }
    }
  }
`);

// A workspace's webhooks fit one page.
const TeamWebhooks = graphql(`
  query TeamWebhooks {
    webhooks(first: 100) {
      nodes {
        name
        teamId
      }
    }
  }
`);

interface TeamDialogProps extends Closable {
  team: { id: string; name: string };
}

export function NewTeam({ onClose }: Closable): ReactNode {
  const leave = useLeave();
  const create = useChange(CreateTeam, {
    inline: true,
    onSuccess: ({ createTeam }) => leave(`/teams/${createTeam.team.id}`),
  });
  const { values, names, field } = useFields({ name: "" }, create.error);
  return (
    <FormDialog
      title="New team"
      submit="Create team"
      change={create}
      fields={names}
      onSubmit={() => create.mutate({ input: values })}
      onClose={onClose}
    >
      <TextInput label="Name" placeholder="Payments" data-autofocus required {...field("name")} />
    </FormDialog>
  );
}

export function RenameTeam({ team, onClose }: TeamDialogProps): ReactNode {
  const rename = useChange(Rename, { inline: true, onSuccess: onClose });
  const { values, names, field } = useFields({ name: team.name }, rename.error);
  return (
    <FormDialog
      title="Rename the team"
      submit="Rename"
      change={rename}
      fields={names}
      onSubmit={() => rename.mutate({ input: { teamId: team.id, ...values } })}
      onClose={onClose}
    >
      <TextInput label="Name" data-autofocus required {...field("name")} />
    </FormDialog>
  );
}

function AgentsInTheWay({ ids }: { ids: string[] }): ReactNode {
  const { data } = useGraph(AgentNames, { ids: ids.slice(0, 100) });
  return (
    <div role="alert">
      <Text fw={560}>This team cannot be deleted yet.</Text>
      <Text>Give these agents another responsible team, or archive them:</Text>
      <List size="sm" mt="xs">
        {data?.agents.nodes.map(({ id, name }) => (
          <List.Item key={id}>
            <Anchor component={Link} to={`/agents/${id}/access`}>
              <Safe>{name}</Safe>
            </Anchor>
          </List.Item>
        ))}
      </List>
    </div>
  );
}

export function DeleteTeam({ team, onClose }: TeamDialogProps): ReactNode {
  const leave = useLeave();
  const remove = useChange(Delete, {
    inline: true,
    done: "Team deleted",
    onSuccess: () => leave("/teams"),
  });
  const { data, isPending } = useGraph(TeamWebhooks, {}, { once: true });
  const webhooks =
    data?.webhooks.nodes.filter(({ teamId }) => teamId === team.id).map(({ name }) => name) ?? [];
  const agentIds =
    remove.error?.code === "TEAM_MANAGES_AGENTS" && (remove.error.details.agent_ids as string[]);
  return (
    <Confirm
      title="Delete the team?"
      submit="Delete team"
      disabled={isPending}
      warnings={[gained("Its webhooks are deleted with it, and get no more notices", [], webhooks)]}
      change={agentIds ? { ...remove, error: null } : remove}
      onSubmit={() => remove.mutate({ input: { teamId: team.id } })}
      onClose={onClose}
    >
      {agentIds ? (
        <AgentsInTheWay ids={agentIds} />
      ) : (
        <>
          The members of <Safe>{team.name}</Safe> lose the access that it gave them. This cannot be undone.
        </>
      )}
    </Confirm>
  );
}
