import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import {
  Ago,
  type Closable,
  DataTable,
  FormDialog,
  ListHeading,
  Loaded,
  Named,
  Safe,
  ShownOnce,
} from "../ui";
import { type Role, RoleBadge, RoleChoices, roleWarning, useManagedRoles } from "./role-choices";

const Invites = graphql(`
  query Invites {
    invites(status: PENDING) {
      id
      email
      role
      expiresAt
      createdByUser {
        displayName
      }
    }
  }
`);

const CreateInvite = graphql(`
  mutation CreateInvite($input: CreateInviteInput!) {
    createInvite(input: $input) {
      token
      invite {
        email
      }
    }
  }
`);

const RevokeInvite = graphql(`
  mutation RevokeInvite($input: RevokeInviteInput!) {
    revokeInvite(input: $input) {
      receiptId
    }
  }
`);

export function InviteDialog({ onClose }: Closable): ReactNode {
  const [email, setEmail] = useInputState("");
  const [role, setRole] = useState<Role>("MEMBER");
  const create = useChange(CreateInvite, { inline: true });
  if (create.data) {
    const { token, invite } = create.data.createInvite;
    return (
      <ShownOnce
        title="Pass this link on"
        label="the invite link"
        secret={token && `${location.origin}/invite#${token}`}
        onClose={onClose}
      >
        Countersign sends no email. Whoever opens this link within 7 days joins as <Safe>{invite.email}</Safe>
        .
      </ShownOnce>
    );
  }
  return (
    <FormDialog
      title="Invite someone"
      submit="Create invite link"
      change={create}
      fields={["email"]}
      warnings={[roleWarning("Whoever opens the link", "MEMBER", role)]}
      onSubmit={() => create.mutate({ input: { email, role } })}
      onClose={onClose}
    >
      <TextInput
        label="Email"
        type="email"
        autoComplete="off"
        data-autofocus
        required
        value={email}
        onChange={setEmail}
        error={fieldError(create.error, "email")}
      />
      <RoleChoices value={role} onChange={setRole} />
    </FormDialog>
  );
}

export function PendingInvites(): ReactNode {
  const managed = useManagedRoles();
  const revoke = useChange(RevokeInvite, { done: "Invite revoked" });
  return (
    <Loaded query={useGraph(Invites, {})}>
      {({ invites }) =>
        invites.length > 0 && (
          <>
            <ListHeading title="Pending invites" />
            <DataTable
              label="Pending invites"
              rows={invites}
              rowKey={({ id }) => id}
              columns={{
                Email: ({ email }) => <Named name={email} />,
                Role: ({ role }) => <RoleBadge role={role} />,
                "Invited by": ({ createdByUser }) => <Safe>{createdByUser.displayName}</Safe>,
                Expires: ({ expiresAt }) => <Ago at={expiresAt} />,
              }}
              actions={({ id, email, role }) =>
                managed.includes(role) && (
                  <Button
                    variant="subtle"
                    size="compact-sm"
                    aria-label={`Revoke the invite of ${visible(email)}`}
                    onClick={() => revoke.mutate({ input: { inviteId: id } })}
                  >
                    Revoke
                  </Button>
                )
              }
            />
          </>
        )
      }
    </Loaded>
  );
}
