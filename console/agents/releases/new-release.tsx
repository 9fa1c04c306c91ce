import { Select, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { graphql } from "../../api/graphql";
import { useChange } from "../../api/hooks";
import { type Catalog, latestOf, type Profile, profileLabel } from "../../profiles/catalog";
import { MODES, ModeWarning } from "../../profiles/modes";
import { type Closable, formatTime, FormDialog, Hint, listInWords } from "../../ui";
import { activeRelease, type TabProps } from "../agent";

const CreateRelease = graphql(`
  mutation CreateRelease($input: CreateReleaseInput!) {
    createRelease(input: $input) {
      created
      release {
        label
      }
    }
  }
`);

function lacksStart(repositoryId: string, fitting: Profile[]): string {
  const advice =
    fitting.length > 0
      ? `Choose one that does: ${listInWords(fitting.map(profileLabel))}.`
      : "No profile does yet. An owner adds it to an operator profile, under Settings, Profiles.";
  return `The agent starts in ${repositoryId}, which this profile does not list. ${advice}`;
}

export function NewRelease({
  catalog,
  onClose,
  ...props
}: TabProps & Closable & { catalog: Catalog }): ReactNode {
  const { agent, settings } = props;
  const choosable = catalog.profiles.filter(
    ({ state, viewerCanChoose }) => state === "USABLE" && viewerCanChoose,
  );
  const earlier = activeRelease(props) ?? settings.releases.at(-1);
  const [versionId, setVersionId] = useInputState(settings.latestVersion.id);
  const startId = settings.github.settings?.startRepositoryId;
  const hasStart = ({ repositoryMode, repositoryIds }: Profile): boolean =>
    !startId || repositoryMode === "NONE" || repositoryIds.includes(startId);
  const [profileId, setProfileId] = useState(earlier?.runtimeProfileId ?? choosable[0]?.id ?? null);
  const [chosenRepository, setRepository] = useState(earlier?.repositoryId ?? null);
  const [note, setNote] = useInputState("");
  const create = useChange(CreateRelease, {
    inline: true,
    onSuccess: ({ createRelease }) => createRelease.created && onClose(),
  });

  const profile = choosable.find(({ id }) => id === profileId);
  const newer = profile && !profile.latest && latestOf(profile, catalog.profiles);
  const repositories = startId ? [] : (profile?.repositoryIds ?? []);
  const required = profile?.repositoryMode === "REQUIRED";
  const repositoryId =
    repositories.find((id) => id === chosenRepository) ?? (required ? repositories[0] : null);
  return (
    <FormDialog
      title="New release"
      submit="Create release"
      change={create}
      disabled={!profile || !hasStart(profile)}
      onSubmit={() =>
        create.mutate({
          input: { agentId: agent.id, versionId, runtimeProfileId: profile!.id, repositoryId, note },
        })
      }
      onClose={onClose}
    >
      <Select
        label="Card"
        data={settings.versions
          .map(({ id, versionNo, createdAt }) => ({
            value: id,
            label: `Version ${versionNo}, ${formatTime(createdAt)}`,
          }))
          .reverse()}
        value={versionId}
        onChange={setVersionId}
      />
      <Select
        label="Profile"
        searchable
        description={
          profile &&
          `${MODES[profile.permissionMode].label} mode. ${MODES[profile.permissionMode].description}`
        }
        data={choosable.map((each) => ({ value: each.id, label: profileLabel(each) }))}
        value={profile?.id ?? null}
        error={
          profile &&
          !hasStart(profile) &&
          lacksStart(
            startId!,
            choosable.filter((each) => each.repositoryIds.includes(startId!)),
          )
        }
        onChange={setProfileId}
      />
      {newer && <Hint>This profile has a newer version: {profileLabel(newer)}.</Hint>}
      {profile && (
        <ModeWarning mode={profile.permissionMode} classifierAvailable={catalog.classifierAvailable} />
      )}
      {repositories.length > 0 && (
        <Select
          label={required ? "Repository" : "Repository (optional)"}
          allowDeselect={!required}
          data={repositories}
          value={repositoryId}
          onChange={setRepository}
        />
      )}
      <Textarea
        label="Note (optional)"
        placeholder="What has changed, and why"
        value={note}
        onChange={setNote}
      />
      {create.data?.createRelease.created === false && (
        <Hint>Release {create.data.createRelease.release.label} has exactly this already.</Hint>
      )}
    </FormDialog>
  );
}
