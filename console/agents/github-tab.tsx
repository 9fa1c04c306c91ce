import { MultiSelect, Select, Switch, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { useCatalog } from "../profiles/catalog";
import {
  ApprovalsSelect,
  Chips,
  Choices,
  Facts,
  type FieldWords,
  Hint,
  SaveBar,
  Section,
  useDraft,
} from "../ui";
import type { GitHubSettings, TabProps } from "./agent";
import { gitHubWarnings, PUSH_POLICIES, whatPushesDo } from "./pushes";

const SetEnabled = graphql(`
  mutation SetGitHubEnabled($input: SetGitHubEnabledInput!) {
    setGitHubEnabled(input: $input) {
      receiptId
    }
  }
`);

const Save = graphql(`
  mutation SetGitHubSettings($input: SetGitHubSettingsInput!) {
    setGitHubSettings(input: $input) {
      receiptId
    }
  }
`);

const FIELD_WORDS: FieldWords<GitHubSettings> = {
  repositories: "Granted repositories",
  startRepositoryId: "Starts in",
  pushApproval: "Approve before push",
  pushAttached: ["Push policy", (policy) => PUSH_POLICIES[policy].label],
  pushApprovals: "Approvals for a push",
};

function ReadOnly({ github }: { github: TabProps["settings"]["github"] }): ReactNode {
  const { enabled, settings } = github;
  return (
    <Section title="GitHub">
      <Facts
        facts={{
          "Repository tools": enabled ? "On" : "Off",
          Repositories: <Chips names={settings?.repositories ?? []} />,
          "Starts in": settings?.startRepositoryId,
          "Approve before push": settings?.pushApproval === false ? "Off" : "On",
          "Push policy": PUSH_POLICIES[github.pushAttached].label,
          Pushes: whatPushesDo(settings),
        }}
      />
    </Section>
  );
}

function Editor({ agent, settings: { github } }: TabProps): ReactNode {
  const { pushAttached, pushApprovals, settings: saved } = github;
  const draft = useDraft<GitHubSettings>(
    {
      repositories: saved?.repositories ?? [],
      startRepositoryId: saved?.startRepositoryId ?? null,
      pushApproval: saved?.pushApproval ?? false,
      pushAttached,
      pushApprovals,
    },
    { words: FIELD_WORDS },
  );
  const { values, set } = draft;
  const catalog = useCatalog().data;
  const registered = catalog?.repositories.map(({ id }) => id) ?? [];
  const isUnlisted = (id: string | null): boolean =>
    Boolean(id && catalog?.profiles.every(({ repositoryIds }) => !repositoryIds.includes(id)));
  const setEnabled = useChange(SetEnabled);
  const save = useChange(Save, { inline: true, done: "Saved for the next release" });

  const { repositories, pushApproval, ...rest } = values;
  // A save replaces the settings, so those that only the API sets are sent back as they are.
  const settings = {
    repositories,
    pushApproval,
    features: saved?.features,
    actionsAllow: saved?.actionsAllow,
  };
  const input = { agentId: agent.id, expectedRevision: github.settingsRevision, settings, ...rest };

  return (
    <>
      <Section
        title="Repositories"
        description="A hosted agent holds no git credential. The platform pushes for it, to the session's own branch only."
      >
        <Switch
          label="Repository tools"
          description="Pushing and pull requests. This switch holds at once for new sessions, with no release."
          checked={setEnabled.isPending ? setEnabled.variables.input.enabled : github.enabled}
          onChange={(event) =>
            setEnabled.mutate({ input: { agentId: agent.id, enabled: event.currentTarget.checked } })
          }
        />
        <MultiSelect
          label="Granted repositories"
          placeholder="Add a repository"
          description="Its sessions can read any of these. Owners and admins register more under Settings."
          searchable
          data={[...new Set([...registered, ...values.repositories])]}
          value={values.repositories}
          error={fieldError(save.error, "repositories", values.repositories)}
          onChange={(repositories) =>
            set({
              repositories,
              startRepositoryId:
                repositories.find((id) => id === values.startRepositoryId) ?? repositories[0] ?? null,
            })
          }
        />
        {values.repositories.length > 0 && (
          <Select
            label="Starts in"
            placeholder="The release's repository"
            allowDeselect
            description={
              isUnlisted(values.startRepositoryId) &&
              "No profile lists this repository yet. An owner must add it to one before the next release."
            }
            data={values.repositories}
            value={values.startRepositoryId}
            onChange={(startRepositoryId) => set({ startRepositoryId })}
          />
        )}
      </Section>
      <Section title="Pushes" description="The strictest of these holds, in every mode.">
        {!saved && <Hint>Until these settings are saved and released, every push waits for a person.</Hint>}
        <Switch
          label="Approve before push"
          description="An approval covers the commit that was shown, and no later one."
          checked={values.pushApproval}
          onChange={(event) => set({ pushApproval: event.currentTarget.checked })}
        />
        <Choices
          label="Push policy"
          words={PUSH_POLICIES}
          value={values.pushAttached}
          onChange={(pushAttached) => set({ pushAttached })}
        />
        <ApprovalsSelect
          label="Approvals for a push"
          description="With more than one, every push asks."
          value={values.pushApprovals}
          onChange={(pushApprovals) => set({ pushApprovals })}
        />
        <Text role="status">
          With these settings, pushes <b>{whatPushesDo(values).toLowerCase()}</b>.
        </Text>
      </Section>
      <SaveBar
        draft={draft}
        change={save}
        variables={{ input }}
        title="Save these settings?"
        submit="Save settings"
        warnings={gitHubWarnings(saved, values)}
        fields={["repositories"]}
        disabled={!!saved && !draft.dirty}
      />
    </>
  );
}

export function GitHubTab(props: TabProps): ReactNode {
  return props.editable ? <Editor {...props} /> : <ReadOnly github={props.settings.github} />;
}
