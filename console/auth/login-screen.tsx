import { Code, Divider, PasswordInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useGraph, useUnkeyedChange } from "../api/hooks";
import { AuthForm, AuthFrame } from "./auth-frame";
import { SsoForm } from "./sso";

const NeedsSetup = graphql(`
  query NeedsSetup {
    needsSetup
    ssoOffer {
      available
      needsWorkspace
    }
  }
`);

const Login = graphql(`
  mutation Login($input: LoginInput!) {
    login(input: $input) {
      userId
    }
  }
`);

export function LoginScreen(): ReactNode {
  const { data } = useGraph(NeedsSetup, {});
  // A new page, so that nothing read for an earlier login is shown to this one.
  const login = useUnkeyedChange(Login, {
    inline: true,
    onSuccess: () => location.reload(),
    leavesPage: true,
  });

  if (data?.needsSetup) {
    return (
      <AuthFrame
        title="Almost there"
        description={
          <>
            This server has no owner yet. Open the set-up link that <Code>countersign serve</Code> printed
            when it started.
          </>
        }
      />
    );
  }
  return (
    <AuthFrame title="Log in" footer="Forgot your password? An owner or admin can give you a reset link.">
      <AuthForm
        submit="Log in"
        change={login}
        fields={["email"]}
        onSubmit={(field) => login.mutate({ input: { email: field("email"), password: field("password") } })}
      >
        <TextInput
          name="email"
          type="email"
          label="Email"
          autoComplete="username"
          autoFocus
          required
          error={fieldError(login.error, "email")}
        />
        <PasswordInput name="password" label="Password" autoComplete="current-password" required />
      </AuthForm>
      {data?.ssoOffer.available && (
        <>
          <Divider label="or" />
          <SsoForm asksWorkspace={data.ssoOffer.needsWorkspace} />
        </>
      )}
    </AuthFrame>
  );
}
