import { Button, TextInput } from "@mantine/core";
import { type ReactNode, useEffect } from "react";
import { Link, useParams } from "react-router";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useUnkeyedChange } from "../api/hooks";
import { ErrorAlert, Loading } from "../ui/states";
import { AuthForm, AuthFrame } from "./auth-frame";

const Begin = graphql(`
  mutation BeginSso($workspace: String) {
    beginSso(input: { workspace: $workspace }) {
      authorizationUrl
      attempt
    }
  }
`);

const Finish = graphql(`
  mutation FinishSso($input: FinishSsoInput!) {
    finishSso(input: $input) {
      userId
    }
  }
`);

/** Kept by this tab while it is away at the provider, so that no other browser can finish its login. */
const ATTEMPT = "sso-attempt";
const RETURN_TO = "sso-return-to";
const LAST_WORKSPACE = "sso-workspace";

interface SsoFormProps {
  /** Left out, the server's only one that has single sign-on. */
  workspace?: string;
  asksWorkspace?: boolean;
  /** Where to go once logged in. By default, this page. */
  returnTo?: string;
}

export function SsoForm({ workspace, asksWorkspace, returnTo }: SsoFormProps): ReactNode {
  const begin = useUnkeyedChange(Begin, {
    inline: true,
    leavesPage: true,
    onSuccess({ beginSso }) {
      sessionStorage.setItem(ATTEMPT, beginSso.attempt);
      sessionStorage.setItem(RETURN_TO, returnTo ?? location.href);
      location.assign(beginSso.authorizationUrl);
    },
  });
  return (
    <AuthForm
      submit="Use single sign-on"
      change={begin}
      fields={asksWorkspace ? ["workspace"] : []}
      onSubmit={(field) => begin.mutate({ workspace: workspace ?? field("workspace") })}
    >
      {asksWorkspace && (
        <TextInput
          name="workspace"
          label="Workspace"
          description="Its short name. An owner or admin knows it."
          defaultValue={localStorage.getItem(LAST_WORKSPACE) ?? ""}
          autoCapitalize="none"
          required
          error={fieldError(begin.error, "workspace")}
        />
      )}
    </AuthForm>
  );
}

/** Where the provider sends the browser back to. With no login under way, it begins one. */
export function SsoScreen(): ReactNode {
  const { workspace = "" } = useParams();
  const returnTo = sessionStorage.getItem(RETURN_TO) ?? "/inbox";
  const { mutate, error, isIdle } = useUnkeyedChange(Finish, {
    inline: true,
    leavesPage: true,
    onSuccess() {
      localStorage.setItem(LAST_WORKSPACE, workspace);
      sessionStorage.removeItem(RETURN_TO);
      location.replace(returnTo);
    },
  });
  useEffect(() => {
    const attempt = sessionStorage.getItem(ATTEMPT);
    sessionStorage.removeItem(ATTEMPT);
    if (attempt && location.search) mutate({ input: { workspace, attempt, query: location.search } });
  }, [mutate, workspace]);

  if (!isIdle && !error) {
    return (
      <AuthFrame title="Logging in">
        <Loading />
      </AuthFrame>
    );
  }
  return (
    <AuthFrame title="Log in">
      <ErrorAlert error={error} />
      <SsoForm workspace={workspace} returnTo={returnTo} />
      <Button component={Link} to="/login" variant="default">
        Other ways to log in
      </Button>
    </AuthFrame>
  );
}
