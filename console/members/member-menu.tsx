import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { type Closable, FormDialog, formatTime, Named, RowMenu, Safe, ShownOnce } from "../ui";
import { DisableMember } from "./disable-member";
import { type Role, RoleChoices, useManagedRoles } from "./role-choices";

const SetRole = graphql(`
  mutation SetMemberRole($input: SetMemberRoleInput!) {
    setMemberRole(input: $input) {
      receiptId
    }
  }
`);

const Enable = graphql(`
  mutation EnableMember($userId: ID!) {
    enableMember(input: { userId: $userId }) {
      receiptId
    }
  }
`);

const CreateReset = graphql(`
  mutation CreatePasswordReset($userId: ID!) {
    createPasswordReset(input: { userId: $userId }) {
      resetToken
      expiresAt
    }
  }
`);

interface MemberProps {
  member: { id: string; displayName: string; email: string; role: Role; disabledAt: string | null };
}

function ChangeRole({ member, onClose }: MemberProps & Closable): ReactNode {
  const [role, setRole] = useState(member.role);
  const change = useChange(SetRole, { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Change role"
      submit="Save role"
      change={change}
      onSubmit={() => change.mutate({ input: { userId: member.id, role } })}
      onClose={onClose}
    >
      <Named person name={member.displayName} detail={member.email} />
      <RoleChoices value={role} onChange={setRole} />
    </FormDialog>
  );
}

function ResetPassword({ member, onClose }: MemberProps & Closable): ReactNode {
  const reset = useChange(CreateReset, { inline: true });
  if (reset.data) {
    const { resetToken, expiresAt } = reset.data.createPasswordReset;
    return (
      <ShownOnce
        title="Pass this link on"
        label="the reset link"
        secret={`${location.origin}/reset#${resetToken}`}
        onClose={onClose}
      >
        It sets the password of <Safe>{member.email}</Safe> once, until {formatTime(expiresAt)}.
      </ShownOnce>
    );
  }
  return (
    <FormDialog
      title="Reset a password"
      submit="Create reset link"
      change={reset}
      onSubmit={() => reset.mutate({ userId: member.id })}
      onClose={onClose}
    >
      <Text>
        You get a link with which <Safe>{member.displayName}</Safe> sets a new password. The present one works
        until then.
      </Text>
    </FormDialog>
  );
}

export function MemberMenu({ member }: MemberProps): ReactNode {
  const { user } = useViewer();
  const managed = useManagedRoles();
  const enable = useChange(Enable, { done: "Member enabled" });
  if (member.id === user.id || !managed.includes(member.role)) return null;
  return (
    <RowMenu
      name={member.displayName}
      actions={[
        { label: "Change role", dialog: (close) => <ChangeRole member={member} onClose={close} /> },
        !member.disabledAt && {
          label: "Reset password",
          dialog: (close) => <ResetPassword member={member} onClose={close} />,
        },
        member.disabledAt
          ? { label: "Enable", onClick: () => enable.mutate({ userId: member.id }) }
          : {
              label: "Disable",
              danger: true,
              dialog: (close) => <DisableMember member={member} onClose={close} />,
            },
      ]}
    />
  );
}
