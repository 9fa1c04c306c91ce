import { Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { Replay } from "../replay/replay";
import { type Closable, DialogButton, FormDialog, Loaded, NotFound, Page, SaveBar, useDraft } from "../ui";
import { type Catalog, latestOf, type Profile, profilePath, useCanEdit, useCatalog } from "./catalog";
import { ProfileFields } from "./profile-fields";
import { newValues, type ProfileValues, valuesOf, withCommands } from "./values";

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

interface ReviewProps extends Closable {
  values: ProfileValues;
  previous?: Profile;
  /** The version on whose recorded calls to try it. */
  replayedId?: string | null;
}

function Review({ values, previous, replayedId, onClose }: ReviewProps): ReactNode {
  const navigate = useNavigate();
  const options = {
    inline: true,
    done: "Profile saved",
    onSuccess: ({ created }: { created: { profile: { id: string } } }) =>
      navigate(profilePath(created.profile)),
  };
  const createInWorkspace = useChange(CreateWorkspaceProfile, options);
  const createAsOperator = useChange(CreateOperatorProfile, options);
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
  } = values;
  const terms = { permissionMode, tools, houseCommands: { allow, ask } };

  function submit(): void {
    const input = { ...terms, name: name.trim(), previousId: previous?.id, model, models, attached };
    if (baseProfileId) return createInWorkspace.mutate({ input: { ...input, baseProfileId } });
    const repositoryMode = repositoryOptional ? "OPTIONAL" : null;
    // With the scripted connection the server takes this kind as SCRIPTED.
    createAsOperator.mutate({
      input: { ...input, ...runtime, repositoryMode, runtimeKind: "CLAUDE_AGENT_SDK" },
    });
  }

  return (
    <FormDialog
      title="Save this profile?"
      submit={`Save version ${(previous?.version ?? 0) + 1}`}
      size="lg"
      change={baseProfileId ? createInWorkspace : createAsOperator}
      onSubmit={submit}
      onClose={onClose}
    >
      <Text>No agent or session has it until a release or a new session chooses it.</Text>
      {replayedId && <Replay changes={{ ...terms, profileId: replayedId }} />}
    </FormDialog>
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
  const [search] = useSearchParams();
  // Fixed on opening, so that a version which someone else saves meanwhile is a conflict, and is not written over.
  const [previous] = useState(opened && latestOf(opened, catalog.profiles));
  const [saved] = useState(() => (previous ? valuesOf(previous) : newValues(source, catalog)));
  const draft = useDraft(saved, withCommands(saved, search.getAll("allow"), catalog));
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
      <ProfileFields draft={draft} catalog={catalog} isNew={!previous} nameTaken={taken} />
      <SaveBar draft={draft}>
        <DialogButton
          disabled={!draft.dirty || taken || values.name.trim() === ""}
          dialog={(close) => (
            <Review
              values={values}
              previous={previous}
              replayedId={opened?.id ?? values.baseProfileId}
              onClose={close}
            />
          )}
        >
          Review and save
        </DialogButton>
      </SaveBar>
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
