import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { graphql } from "../api/graphql";
import { type Change, useChange } from "../api/hooks";
import { Replay } from "../replay/replay";
import {
  type Draft,
  type FieldWords,
  Loaded,
  NotFound,
  Page,
  SaveBar,
  useDraft,
  useLeave,
  type Warnings,
} from "../ui";
import { describeAttached } from "./attached-fields";
import {
  type Catalog,
  latestOf,
  type Profile,
  profileLabel,
  profilePath,
  useCanEdit,
  useCatalog,
} from "./catalog";
import { ENGINES, MODES } from "./modes";
import { FIELDS, ProfileFields } from "./profile-fields";
import { newValues, type ProfileValues, profileWarnings, valuesOf } from "./values";

const CreateWorkspaceProfile = graphql(`
  mutation CreateWorkspaceProfile($input: CreateWorkspaceProfileInput!) {
    created: createWorkspaceProfile(input: $input) {
      profile {
        id
      }
    }
  }
`);

const CreateOperatorProfile = graphql(`
  mutation CreateOperatorProfile($input: CreateOperatorProfileInput!) {
    created: createOperatorProfile(input: $input) {
      profile {
        id
      }
    }
  }
`);

function fieldWords({ profiles }: Catalog): FieldWords<ProfileValues> {
  return {
    baseProfileId: [
      "Base",
      (baseId) =>
        profiles
          .filter(({ id }) => id === baseId)
          .map(profileLabel)
          .join(),
    ],
    permissionMode: ["Mode", (mode) => MODES[mode].label],
    connectionId: ["Engine", (engine) => ENGINES[engine].label],
    attached: ["Coding agents", describeAttached],
    allow: "Run unasked",
    ask: "Always ask",
    repositoryIds: "Repositories",
  };
}

function useSave(): {
  inWorkspace: Change<typeof CreateWorkspaceProfile>;
  asOperator: Change<typeof CreateOperatorProfile>;
} {
  const leave = useLeave();
  const options = {
    inline: true,
    done: "Profile saved",
    onSuccess: ({ created }: { created: { profile: { id: string } } }) => leave(profilePath(created.profile)),
  };
  return {
    inWorkspace: useChange(CreateWorkspaceProfile, options),
    asOperator: useChange(CreateOperatorProfile, options),
  };
}

interface SaveProps {
  draft: Draft<ProfileValues>;
  save: ReturnType<typeof useSave>;
  previous?: Profile;
  /** The version on whose recorded calls to try it. */
  replayedId?: string | null;
  warnings: Warnings;
  disabled: boolean;
}

function Save({ save, previous, replayedId, ...props }: SaveProps): ReactNode {
  const {
    name,
    baseProfileId,
    permissionMode,
    tools,
    allow,
    ask,
    model,
    models,
    repositoryOptional,
    attached,
    ...runtime
  } = props.draft.values;
  const terms = { permissionMode, tools, houseCommands: { allow, ask } };
  const input = { ...terms, name: name.trim(), previousId: previous?.id, model, models, attached };
  const bar = {
    ...props,
    title: "Save this profile?",
    submit: `Save version ${(previous?.version ?? 0) + 1}`,
    fields: FIELDS,
    children: (
      <>
        <Text>No agent or session has it until a release or a new session chooses it.</Text>
        {replayedId && <Replay changes={{ ...terms, profileId: replayedId }} />}
      </>
    ),
  };
  if (baseProfileId)
    return <SaveBar {...bar} change={save.inWorkspace} variables={{ input: { ...input, baseProfileId } }} />;
  const repositoryMode = repositoryOptional ? "OPTIONAL" : null;
  // With the scripted connection the server takes this kind as SCRIPTED.
  return (
    <SaveBar
      {...bar}
      change={save.asOperator}
      variables={{ input: { ...input, ...runtime, repositoryMode, runtimeKind: "CLAUDE_AGENT_SDK" } }}
    />
  );
}

function Editor({
  source,
  opened,
  catalog,
}: {
  source: Profile["source"];
  opened?: Profile;
  catalog: Catalog;
}): ReactNode {
  const previous = opened && latestOf(opened, catalog.profiles);
  const [blank] = useState(() => newValues(source, catalog));
  const saved = previous ? valuesOf(previous) : blank;
  const draft = useDraft(saved, { words: fieldWords(catalog) });
  const save = useSave();
  const { values } = draft;
  const taken =
    !previous &&
    catalog.profiles.some(
      (other) => other.source === source && other.name === values.name.trim().toLowerCase(),
    );
  const kind = source === "OPERATOR" ? "New operator profile" : "New profile";
  return (
    <Page
      narrow
      title={previous ? `${previous.name} v${previous.version + 1}` : kind}
      description={
        previous
          ? `It starts from version ${previous.version}, which stays as it is.`
          : "The built-in tools that sessions have, and how their calls are judged."
      }
      back={{ to: "/settings/profiles", label: "Profiles" }}
    >
      <ProfileFields
        draft={draft}
        catalog={catalog}
        isNew={!previous}
        nameTaken={taken}
        error={save.inWorkspace.error ?? save.asOperator.error}
      />
      <Save
        {...{ draft, save, previous }}
        replayedId={opened?.id ?? values.baseProfileId}
        warnings={profileWarnings(saved, values)}
        disabled={!draft.dirty || taken || values.name.trim() === ""}
      />
    </Page>
  );
}

/** Makes a new profile of this `source` or, without one, the next version of the profile in the address. */
export function ProfileEditorPage(props: { source?: Profile["source"] }): ReactNode {
  const { profileId } = useParams();
  const canEdit = useCanEdit();
  return (
    <Loaded query={useCatalog()} page>
      {(catalog) => {
        const opened = catalog.profiles.find(({ id }) => id === profileId);
        const source = props.source ?? opened?.source;
        if (!source || !canEdit({ source })) return <NotFound what="page" />;
        return <Editor key={profileId ?? source} source={source} opened={opened} catalog={catalog} />;
      }}
    </Loaded>
  );
}
