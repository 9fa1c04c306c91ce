import { Group, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import {
  type Closable,
  Confirm,
  DialogButton,
  DirectoryPicker,
  FormDialog,
  Named,
  type Party,
  Safe,
  Section,
} from "../ui";
import type { Agent, TabProps } from "./agent";
import { holdingWarning, type TeamChoice, TeamSelect } from "./team-select";

const SetTeam = graphql(`
  mutation SetResponsibleTeam($input: SetResponsibleTeamInput!) {
    setResponsibleTeam(input: $input) {
      receiptId
    }
  }
`);

const Assign = graphql(`
  mutation AddAgentAdministrator($input: AdministratorInput!) {
    addAgentAdministrator(input: $input) {
      receiptId
    }
  }
`);

const Unassign = graphql(`
  mutation RemoveAgentAdministrator($input: AdministratorInput!) {
    removeAgentAdministrator(input: $input) {
      receiptId
    }
  }
`);

function assignment(
  agent: Agent,
  { kind, id }: Party,
): { agentId: string; userId?: string; teamId?: string } {
  return kind === "team" ? { agentId: agent.id, teamId: id } : { agentId: agent.id, userId: id };
}

function ChangeTeam({ agent, onClose }: { agent: Agent } & Closable): ReactNode {
  const [team, setTeam] = useState<TeamChoice | null>(null);
  const change = useChange(SetTeam, { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Hand the agent over"
      submit="Change team"
      change={change}
      disabled={!team}
      warnings={[
        holdingWarning(team) ||
          (team &&
            `The members of ${team.label} then run the agent, read its settings and see its sessions, past ones too. Its leads answer its requests.`),
      ]}
      onSubmit={() => change.mutate({ input: { agentId: agent.id, teamId: team!.value } })}
      onClose={onClose}
    >
      <Text>
        <Safe>{agent.responsibleTeam.name}</Safe> is then no longer responsible for it. That holds at once,
        for existing sessions too.
      </Text>
      <TeamSelect team={team} onChange={setTeam} />
    </FormDialog>
  );
}

function RemoveAdministrator({
  agent,
  party,
  onClose,
}: { agent: Agent; party: Party } & Closable): ReactNode {
  const { user } = useViewer();
  const remove = useChange(Unassign, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove this administrator?"
      submit="Remove"
      change={remove}
      onSubmit={() => remove.mutate({ input: assignment(agent, party) })}
      onClose={onClose}
    >
      {party.id === user.id ? "You" : <Safe>{party.name}</Safe>} will no longer change this agent or answer
      its requests, unless a role or a team allows it.
    </Confirm>
  );
}

export function AccessTab({ agent, settings, editable }: TabProps): ReactNode {
  const assignsTeams = useViewer().can("team.manage");
  const assign = useChange(Assign);
  const { users, teams } = settings.administrators;
  const parties = [
    ...users.map(({ userId, displayName, email }): Party => ({
      kind: "person",
      id: userId,
      name: displayName,
      email,
    })),
    ...teams.map(({ teamId, name }): Party => ({ kind: "team", id: teamId, name })),
  ];
  return (
    <>
      <Section
        title="Responsible team"
        description="Its members run the agent and read its settings. Its leads administer it."
        actions={
          editable && (
            <DialogButton variant="default" dialog={(close) => <ChangeTeam agent={agent} onClose={close} />}>
              Change team
            </DialogButton>
          )
        }
      >
        <Named person name={agent.responsibleTeam.name} />
      </Section>
      <Section
        title="Administrators"
        description="They change the agent and answer its requests. So do the responsible team's leads, and the workspace's owners and admins."
      >
        {parties.length === 0 && <Text c="dimmed">Nobody else is assigned.</Text>}
        {parties.map((party) => (
          <Group key={party.id} justify="space-between" wrap="nowrap">
            <Named person name={party.name} detail={party.email ?? "Every member of this team"} />
            {editable && (
              <DialogButton
                variant="subtle"
                size="compact-sm"
                flex="none"
                aria-label={`Remove ${visible(party.name)}`}
                dialog={(close) => <RemoveAdministrator agent={agent} party={party} onClose={close} />}
              >
                Remove
              </DialogButton>
            )}
          </Group>
        ))}
        {editable && (
          <DirectoryPicker
            label={assignsTeams ? "Add a person or a team" : "Add a person"}
            description="Whoever you pick can at once change this agent, see its sessions and answer its requests."
            kinds={assignsTeams ? ["person", "team"] : ["person"]}
            exclude={parties.map(({ id }) => id)}
            onPick={(party) => assign.mutate({ input: assignment(agent, party) })}
          />
        )}
      </Section>
    </>
  );
}
