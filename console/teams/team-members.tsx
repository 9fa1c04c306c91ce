import { Badge, Box, Card, Group } from "@mantine/core";
import { UserRoundPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import {
  Ago,
  Choices,
  type ChoiceWords,
  type Closable,
  Confirm,
  DataTable,
  DialogButton,
  DirectoryPicker,
  Empty,
  FormDialog,
  isLooser,
  Named,
  RowMenu,
  Safe,
} from "../ui";

export const TeamMemberRow = graphql(`
  fragment TeamMemberRow on TeamMember {
    userId
    displayName
    email
    disabledAt
    role
    addedAt
  }
`);

const Add = graphql(`
  mutation AddTeamMember($input: TeamMemberInput!) {
    addTeamMember(input: $input) {
      receiptId
    }
  }
`);

const SetRole = graphql(`
  mutation SetTeamMemberRole($input: SetTeamMemberRoleInput!) {
    setTeamMemberRole(input: $input) {
      receiptId
    }
  }
`);

const Remove = graphql(`
  mutation RemoveTeamMember($input: TeamMemberInput!) {
    removeTeamMember(input: $input) {
      receiptId
    }
  }
`);

const TEAM_ROLES: ChoiceWords<Schema<"TeamRole">> = {
  MEMBER: { label: "Member", description: "Runs the team's agents, and reads their settings." },
  LEAD: { label: "Lead", description: "Also changes those agents, and answers their requests." },
};

type Member = ResultOf<typeof TeamMemberRow>;

interface MemberDialogProps extends Closable {
  teamId: string;
  member: Member;
}

function ChangeRole({ teamId, member, onClose }: MemberDialogProps): ReactNode {
  const [role, setRole] = useState(member.role);
  const change = useChange(SetRole, { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Change role"
      submit="Save role"
      warnings={[
        isLooser(["MEMBER", "LEAD"], member.role, role) &&
          `${member.displayName} can then change this team's agents, and answer their requests.`,
      ]}
      change={change}
      onSubmit={() => change.mutate({ input: { teamId, userId: member.userId, role } })}
      onClose={onClose}
    >
      <Named person name={member.displayName} detail={member.email} />
      <Choices label="Team role" words={TEAM_ROLES} value={role} onChange={setRole} />
    </FormDialog>
  );
}

function RemoveMember({ teamId, member, onClose }: MemberDialogProps): ReactNode {
  const remove = useChange(Remove, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove from the team?"
      submit="Remove"
      change={remove}
      onSubmit={() => remove.mutate({ input: { teamId, userId: member.userId } })}
      onClose={onClose}
    >
      <Safe>{member.displayName}</Safe> loses the access that this team gave them, at once.
    </Confirm>
  );
}

export function TeamMembers({ teamId, members }: { teamId: string; members: Member[] }): ReactNode {
  const manages = useViewer().can("team.manage");
  const add = useChange(Add);
  const actions = (member: Member): ReactNode => (
    <Group gap={4} wrap="nowrap">
      <DialogButton
        variant="subtle"
        size="compact-sm"
        aria-label={`Change role of ${visible(member.displayName)}`}
        dialog={(close) => <ChangeRole teamId={teamId} member={member} onClose={close} />}
      >
        Change role
      </DialogButton>
      <RowMenu
        name={member.displayName}
        actions={[
          {
            label: "Remove from team",
            danger: true,
            dialog: (close) => <RemoveMember teamId={teamId} member={member} onClose={close} />,
          },
        ]}
      />
    </Group>
  );
  return (
    <>
      {manages && (
        <Box maw={360}>
          <DirectoryPicker
            label="Add a member"
            description="They can at once run the team's agents and see their sessions."
            kinds={["person"]}
            exclude={members.map(({ userId }) => userId)}
            onPick={({ id }) => add.mutate({ input: { teamId, userId: id } })}
          />
        </Box>
      )}
      {members.length === 0 ? (
        <Card>
          <Empty icon={UserRoundPlus} title="Nobody is in this team yet">
            Add people by name. To add someone who has no account, invite them under Members first.
          </Empty>
        </Card>
      ) : (
        <DataTable
          label="Members"
          rows={members}
          rowKey={({ userId }) => userId}
          columns={{
            Member: ({ displayName, email, disabledAt }) => (
              <Named
                person
                name={displayName}
                detail={email}
                badge={disabledAt && <Badge color="red">Disabled</Badge>}
              />
            ),
            "Team role": ({ role }) => (
              <Badge color={role === "LEAD" ? "brand" : "gray"}>{TEAM_ROLES[role].label}</Badge>
            ),
            Added: ({ addedAt }) => <Ago at={addedAt} />,
          }}
          actions={manages && actions}
        />
      )}
    </>
  );
}
