import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useGraph, useUnkeyedChange } from "../api/hooks";
import { Safe } from "../ui/safe-text";
import { AuthForm, AuthFrame } from "./auth-frame";
import { enter, UncheckedLink, useLinkToken } from "./link";
import { NewPassword } from "./new-password";
import { SsoForm } from "./sso";

const Invitation = graphql(`
  query Invitation($token: String!) {
    invitation(token: $token) {
      workspaceName
      email
      role
      ssoWorkspace
    }
  }
`);

const AcceptInvite = graphql(`
  mutation AcceptInvite($input: AcceptInviteInput!) {
    acceptInvite(input: $input) {
      userId
    }
  }
`);

const ROLES = { OWNER: "an owner", ADMIN: "an admin", MEMBER: "a member" };

export default function InviteScreen(): ReactNode {
  const token = useLinkToken();
  const query = useGraph(Invitation, { token });
  const accept = useUnkeyedChange(AcceptInvite, { inline: true, onSuccess: enter, leavesPage: true });
  const title = "Join your team";
  if (!query.data) {
    const advice = "The invite was used, was revoked or has expired. Ask whoever invited you for a new one.";
    return <UncheckedLink title={title} query={query} advice={advice} />;
  }

  const { workspaceName, email, role, ssoWorkspace } = query.data.invitation;
  if (ssoWorkspace) {
    return (
      <AuthFrame
        title={title}
        description={
          <>
            Log in as <Safe>{email}</Safe> to join <Safe>{workspaceName}</Safe> as {ROLES[role]}.
          </>
        }
      >
        <SsoForm workspace={ssoWorkspace} returnTo="/inbox" />
      </AuthFrame>
    );
  }
  return (
    <AuthFrame
      title={title}
      description={
        <>
          You are invited to <Safe>{workspaceName}</Safe> as {ROLES[role]}.
        </>
      }
    >
      <AuthForm
        submit="Join workspace"
        change={accept}
        fields={["displayName", "password"]}
        onSubmit={(field) =>
          accept.mutate({ input: { token, displayName: field("displayName"), password: field("password") } })
        }
      >
        <TextInput label="Email" value={email} autoComplete="username" readOnly variant="filled" />
        <TextInput
          name="displayName"
          label="Your name"
          autoComplete="name"
          autoFocus
          required
          error={fieldError(accept.error, "displayName")}
        />
        <NewPassword error={accept.error} />
      </AuthForm>
    </AuthFrame>
  );
}
