import { TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useGraph, useUnkeyedChange } from "../api/hooks";
import { AuthForm, AuthFrame } from "./auth-frame";
import { enter, UncheckedLink, useLinkToken } from "./link";
import { NewPassword } from "./new-password";

const ResetAccount = graphql(`
  query ResetAccount($resetToken: String!) {
    resetAccount(resetToken: $resetToken) {
      email
    }
  }
`);

const ResetPassword = graphql(`
  mutation ResetPassword($input: ResetPasswordInput!, $login: LoginInput!) {
    resetPassword(input: $input) {
      email
    }
    login(input: $login) {
      userId
    }
  }
`);

export default function ResetScreen(): ReactNode {
  const resetToken = useLinkToken();
  const query = useGraph(ResetAccount, { resetToken });
  const reset = useUnkeyedChange(ResetPassword, { inline: true, onSuccess: enter, leavesPage: true });
  const title = "Choose a new password";
  if (!query.data) {
    const advice = "The reset link was used or has expired. Ask an owner or admin for a new one.";
    return <UncheckedLink title={title} query={query} advice={advice} />;
  }

  const { email } = query.data.resetAccount;
  return (
    <AuthFrame title={title} description="This logs you out everywhere else.">
      <AuthForm
        submit="Save password"
        change={reset}
        fields={["password"]}
        onSubmit={(field) => {
          const password = field("password");
          reset.mutate({ input: { resetToken, password }, login: { email, password } });
        }}
      >
        <TextInput label="Email" value={email} autoComplete="username" readOnly variant="filled" />
        <NewPassword error={reset.error} />
      </AuthForm>
    </AuthFrame>
  );
}
