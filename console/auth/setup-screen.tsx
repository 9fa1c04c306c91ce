import { Anchor, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useGraph, useUnkeyedChange } from "../api/hooks";
import { slugOf } from "../ui/words";
import { AuthForm, AuthFrame } from "./auth-frame";
import { enter, UncheckedLink, useLinkToken } from "./link";
import { NewPassword } from "./new-password";

const LinkWorks = graphql(`
  query SetupLinkWorks($token: String!) {
    setupTokenWorks(token: $token)
  }
`);

const SetUp = graphql(`
  mutation SetUp($input: BootstrapInput!, $login: LoginInput!) {
    bootstrap(input: $input) {
      userId
    }
    login(input: $login) {
      userId
    }
  }
`);

export default function SetupScreen(): ReactNode {
  const linkToken = useLinkToken();
  const link = useGraph(LinkWorks, { token: linkToken }, { enabled: linkToken !== "", once: true });
  const setUp = useUnkeyedChange(SetUp, { inline: true, onSuccess: enter, leavesPage: true });
  const input = (name: string): { name: string; required: true; error?: string } => ({
    name,
    required: true,
    error: fieldError(setUp.error, name),
  });
  const slugRefused = setUp.error?.code === "ALREADY_EXISTS" || fieldError(setUp.error, "workspaceSlug");
  const [asksSlug, setAsksSlug] = useState(false);
  if (slugRefused && !asksSlug) setAsksSlug(true);

  if (linkToken && !link.data) {
    const advice = "The set-up link was used or has expired. Log in, or ask the operator for a new one.";
    return <UncheckedLink title="Set up your workspace" query={link} advice={advice} />;
  }

  function submit(field: (name: string) => string): void {
    const login = { email: field("email"), password: field("password") };
    setUp.mutate({
      login,
      input: {
        ...login,
        bootstrapToken: linkToken || field("bootstrapToken").trim(),
        displayName: field("displayName"),
        workspaceName: field("workspaceName"),
        workspaceSlug: field("workspaceSlug") || slugOf(field("workspaceName")) || "workspace",
      },
    });
  }

  return (
    <AuthFrame
      title="Set up your workspace"
      description="You will be its owner. Invite your team next."
      footer={
        <Anchor component={Link} to="/login">
          Set up already? Log in
        </Anchor>
      }
    >
      <AuthForm
        submit="Create workspace"
        change={setUp}
        fields={["workspaceName", "workspaceSlug", "displayName", "email", "password"]}
        onSubmit={submit}
      >
        {!linkToken && (
          <TextInput
            {...input("bootstrapToken")}
            label="Set-up token"
            description="The server's BOOTSTRAP_TOKEN."
          />
        )}
        <TextInput {...input("workspaceName")} label="Workspace name" autoComplete="organization" autoFocus />
        {asksSlug && (
          <TextInput
            {...input("workspaceSlug")}
            required={false}
            label="Short name (optional)"
            description="Lower-case letters, digits and hyphens. No other workspace here may have it."
          />
        )}
        <TextInput {...input("displayName")} label="Your name" autoComplete="name" />
        <TextInput {...input("email")} label="Email" type="email" autoComplete="username" />
        <NewPassword error={setUp.error} />
      </AuthForm>
    </AuthFrame>
  );
}
