import { PasswordInput, Switch, TextInput, type TextInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { useTeamOptions } from "../teams/team-options";
import {
  type Closable,
  Confirm,
  CopyBlock,
  DialogButton,
  Loaded,
  NamesInput,
  SaveBar,
  Section,
  useDraft,
  type Warnings,
} from "../ui";
import { TeamPairs } from "./team-pairs";

const Sso = graphql(`
  query Sso {
    sso {
      redirectUri
      provider {
        issuer
        clientId
        allowedDomains
        groupsClaim
        groupTeams {
          group
          teamId
        }
        required
      }
    }
  }
`);

const SetSso = graphql(`
  mutation SetSso($input: SetIdentityProviderInput!) {
    setSso(input: $input) {
      receiptId
    }
  }
`);

const RemoveSso = graphql(`
  mutation RemoveSso($input: SettingsInput!) {
    removeSso(input: $input) {
      receiptId
    }
  }
`);

type Settings = ResultOf<typeof Sso>["sso"];
type Provider = NonNullable<Settings["provider"]>;

const NONE: Provider = {
  issuer: "",
  clientId: "",
  allowedDomains: [],
  groupsClaim: "groups",
  groupTeams: [],
  required: false,
};

function warningsOf(saved: Provider, next: Provider, nameOf: (teamId: string) => string): Warnings {
  const domains = next.allowedDomains.filter((domain) => !saved.allowedDomains.includes(domain));
  const pairs = next.groupTeams.filter(
    (pair) => !saved.groupTeams.some(({ group, teamId }) => group === pair.group && teamId === pair.teamId),
  );
  return [
    next.issuer !== saved.issuer && `Whoever runs ${next.issuer} can log in as any member.`,
    domains.length > 0 && `Anyone there with an address at ${domains.join(", ")} can join.`,
    ...pairs.map(
      ({ group, teamId }) =>
        `As people log in, those in the group ${group} join ${nameOf(teamId)}, and those in none of its groups leave it.`,
    ),
    next.required && !saved.required && "Passwords stop working, and everyone who used one is logged out.",
    saved.required &&
      !next.required &&
      "Passwords work again, also for people whom the provider has shut out.",
  ];
}

function TurnOff({ onClose }: Closable): ReactNode {
  const workspaceId = useViewer().workspace.id;
  const remove = useChange(RemoveSso, { inline: true, done: "Single sign-on is off", onSuccess: onClose });
  return (
    <Confirm
      title="Turn single sign-on off?"
      submit="Turn off"
      change={remove}
      onSubmit={() => remove.mutate({ input: { workspaceId } })}
      onClose={onClose}
    >
      Everyone who used it is logged out. Those who have no password need a reset link. Members and teams
      stay.
    </Confirm>
  );
}

function Form({ redirectUri, provider }: Settings): ReactNode {
  const { workspace, user } = useViewer();
  const readOnly = user.role !== "OWNER";
  const { nameOf } = useTeamOptions();
  const saved = { ...(provider ?? NONE), clientSecret: "" };
  const draft = useDraft(saved, {
    partial: true,
    words: {
      groupTeams: [
        "Groups",
        (pairs) => pairs.map(({ group, teamId }) => `${group} → ${nameOf(teamId)}`).join(", ") || "none",
      ],
    },
  });
  const save = useChange(SetSso, { inline: true, done: "Single sign-on saved" });
  const { values } = draft;
  const field = (
    name: "issuer" | "clientId" | "clientSecret" | "groupsClaim",
  ): Pick<TextInputProps, "value" | "readOnly" | "error" | "onChange"> => ({
    value: values[name],
    readOnly,
    error: fieldError(save.error, name),
    onChange: ({ currentTarget }) => draft.set({ [name]: currentTarget.value }),
  });
  return (
    <>
      <Section
        title="Single sign-on"
        description="People log in with your OpenID Connect provider. Make a web application there, with this redirect address. Only an owner changes these settings."
        actions={
          provider &&
          !readOnly && (
            <DialogButton variant="default" dialog={(close) => <TurnOff onClose={close} />}>
              Turn off
            </DialogButton>
          )
        }
      >
        <CopyBlock label="the redirect address" value={redirectUri} />
        <TextInput label="Issuer" placeholder="https://id.example.com" {...field("issuer")} />
        <TextInput label="Client id" autoComplete="off" {...field("clientId")} />
        <PasswordInput
          label="Client secret"
          description={provider && "Left blank, it stays as it is."}
          autoComplete="new-password"
          {...field("clientSecret")}
        />
        <NamesInput
          label="Allowed domains"
          description="Someone with a verified address in one of these joins at their first login."
          limit={100}
          readOnly={readOnly}
          value={values.allowedDomains}
          onChange={(allowedDomains) => draft.set({ allowedDomains })}
          error={fieldError(save.error, "allowedDomains", values.allowedDomains)}
        />
        {provider && (
          <Switch
            label="Require single sign-on"
            description="Refuses passwords. Log in through the provider before you turn it on."
            disabled={readOnly}
            checked={values.required}
            onChange={({ currentTarget }) => draft.set({ required: currentTarget.checked })}
          />
        )}
      </Section>
      <Section
        title="Groups and teams"
        description="At each login, a person's groups decide which of these teams they are in. Other teams are left alone."
      >
        <TextInput label="Claim that lists the groups" {...field("groupsClaim")} />
        <TeamPairs
          name="group"
          label="Group"
          readOnly={readOnly}
          pairs={values.groupTeams}
          onChange={(groupTeams) => draft.set({ groupTeams })}
        />
      </Section>
      {!readOnly && (
        <SaveBar
          draft={draft}
          change={save}
          variables={{ input: { workspaceId: workspace.id, ...draft.changes } }}
          title="Change who can log in?"
          submit="Save single sign-on"
          fields={["issuer", "clientId", "clientSecret", "allowedDomains", "groupsClaim"]}
          warnings={warningsOf(saved, values, nameOf)}
        />
      )}
    </>
  );
}

export function SingleSignOn(): ReactNode {
  return <Loaded query={useGraph(Sso, {})}>{({ sso }) => <Form {...sso} />}</Loaded>;
}
