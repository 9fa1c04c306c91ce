import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { type Closable, Confirm, FormDialog, formatTime, Named, RowMenu, Safe, ShownOnce } from "../ui";
import { DisableMember } from "./disable-member";
import { type Role, RoleChoices, roleWarning, useManagedRoles } from "./role-choices";

const SetRole = graphql(`
  mutation SetMemberRole($input: SetMemberRoleInput!) {
    setMemberRole(input: $input) {
      receiptId
    }
  }
`);

const Enable = graphql(`
  mutation EnableMember($input: MemberInput!) {
    enableMember(input: $input) {
      receiptId
    }
  }
`);

const CreateReset = graphql(`
  mutation CreatePasswordReset($input: MemberInput!) {
    createPasswordReset(input: $input) {
      resetToken
      expiresAt
    }
  }
`);

const Unlink = graphql(`
  mutation UnlinkIdentity($input: MemberInput!) {
    unlinkIdentity(input: $input) {
      receiptId
    }
  }
`);

interface MemberProps {
  member: {
    id: string;
    displayName: string;
    email: string;
    role: Role;
    disabledAt: string | null;
    hasIdentity: boolean;
  };
}

function ChangeRole({ member, onClose }: MemberProps & Closable): ReactNode {
  const [role, setRole] = useState(member.role);
  const change = useChange(SetRole, { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title="Change role"
      submit="Save role"
      warnings={[roleWarning(member.displayName, member.role, role)]}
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
        secret={resetToken && `${location.origin}/reset#${resetToken}`}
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
      onSubmit={() => reset.mutate({ input: { userId: member.id } })}
      onClose={onClose}
    >
      <Text>
        You get a link with which <Safe>{member.displayName}</Safe> sets a new password. The present one works
        until then.
      </Text>
    </FormDialog>
  );
}

function EnableMember({ member, onClose }: MemberProps & Closable): ReactNode {
  const enable = useChange(Enable, { inline: true, done: "Member enabled", onSuccess: onClose });
  return (
    <FormDialog
      title="Enable this member?"
      submit="Enable member"
      change={enable}
      onSubmit={() => enable.mutate({ input: { userId: member.id } })}
      onClose={onClose}
    >
      <Text>
        <Safe>{member.displayName}</Safe> can log in again as {member.role.toLowerCase()}, with the teams and
        agents that they had.
      </Text>
    </FormDialog>
  );
}

function UnlinkIdentity({ member, onClose }: MemberProps & Closable): ReactNode {
  const unlink = useChange(Unlink, { inline: true, done: "Single sign-on unlinked", onSuccess: onClose });
  return (
    <Confirm
      title="Unlink single sign-on?"
      submit="Unlink"
      change={unlink}
      onSubmit={() => unlink.mutate({ input: { userId: member.id } })}
      onClose={onClose}
    >
      Whoever next logs in with the verified address <Safe>{member.email}</Safe> gets this account, with its
      role and sessions. Do it only if that is the same person.
    </Confirm>
  );
}

export function MemberMenu({ member }: MemberProps): ReactNode {
  const { user } = useViewer();
  const managed = useManagedRoles();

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
        member.hasIdentity && {
          label: "Unlink single sign-on",
          dialog: (close) => <UnlinkIdentity member={member} onClose={close} />,
        },
        member.disabledAt
          ? { label: "Enable", dialog: (close) => <EnableMember member={member} onClose={close} /> }
          : {
              label: "Disable",
              danger: true,
              dialog: (close) => <DisableMember member={member} onClose={close} />,
            },
      ]}
    />
  );
}
