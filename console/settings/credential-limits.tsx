import { MultiSelect, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { fieldError } from "../api/errors";
import { graphql, type ResultOf } from "../api/graphql";
import { useChange, useGraph } from "../api/hooks";
import { useTeamOptions } from "../teams/team-options";
import {
  Chips,
  type Closable,
  Confirm,
  DataTable,
  DialogButton,
  FormDialog,
  ListHeading,
  Loaded,
  Muted,
  Named,
  RowMenu,
  Safe,
  useDraft,
} from "../ui";

const Limits = graphql(`
  query CredentialLimits {
    credentialLimits {
      credentialRef
      teams {
        id
        name
      }
    }
  }
`);

const SetLimit = graphql(`
  mutation LimitCredential($input: LimitCredentialInput!) {
    limitCredential(input: $input) {
      receiptId
    }
  }
`);

const RemoveLimit = graphql(`
  mutation RemoveCredentialLimit($input: CredentialInput!) {
    removeCredentialLimit(input: $input) {
      receiptId
    }
  }
`);

type Limit = ResultOf<typeof Limits>["credentialLimits"][number];

function LimitDialog({ limit, onClose }: { limit?: Limit } & Closable): ReactNode {
  const { options, nameOf } = useTeamOptions();
  const limits = useGraph(Limits, {}).data?.credentialLimits;
  const saved = {
    credentialRef: limit?.credentialRef ?? "",
    teamIds: limit?.teams.map(({ id }) => id) ?? [],
  };
  const draft = useDraft(saved, {
    words: { teamIds: ["Teams", (ids) => ids.map(nameOf).join(", ") || "none"] },
  });
  const save = useChange(SetLimit, { inline: true, onSuccess: onClose });
  const { credentialRef, teamIds } = draft.values;
  const added = teamIds.filter((id) => !saved.teamIds.includes(id));
  return (
    <FormDialog
      title="Limit a credential"
      submit="Save limit"
      change={save}
      draft={draft}
      fields={["credentialRef"]}
      warnings={[
        !limit &&
          limits?.some((other) => other.credentialRef === credentialRef.trim()) &&
          "This name has a limit already, and this replaces it.",
        limit && added.length > 0 && `The agents of ${added.map(nameOf).join(", ")} can then use it.`,
      ]}
      onSubmit={() => save.mutate({ input: draft.values })}
      onClose={onClose}
    >
      <TextInput
        label="Credential"
        description="Its name, as agent cards and repositories give it."
        required
        disabled={!!limit}
        data-autofocus
        value={credentialRef}
        error={fieldError(save.error, "credentialRef")}
        onChange={({ currentTarget }) => draft.set({ credentialRef: currentTarget.value })}
      />
      <MultiSelect
        label="Teams"
        description="Any other team's agent that needs it can start no new session."
        searchable
        data={options}
        value={teamIds}
        onChange={(ids) => draft.set({ teamIds: ids })}
      />
    </FormDialog>
  );
}

function RemoveDialog({ credentialRef, onClose }: { credentialRef: string } & Closable): ReactNode {
  const remove = useChange(RemoveLimit, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove this limit?"
      submit="Remove limit"
      change={remove}
      onSubmit={() => remove.mutate({ input: { credentialRef } })}
      onClose={onClose}
    >
      Any member can then make an agent that uses <Safe>{credentialRef}</Safe>.
    </Confirm>
  );
}

function LimitMenu({ limit }: { limit: Limit }): ReactNode {
  return (
    <RowMenu
      name={limit.credentialRef}
      actions={[
        { label: "Edit", dialog: (close) => <LimitDialog limit={limit} onClose={close} /> },
        { label: "Remove", danger: true, dialog: (close) => <RemoveDialog {...limit} onClose={close} /> },
      ]}
    />
  );
}

export function CredentialLimits({ editable }: { editable: boolean }): ReactNode {
  return (
    <>
      <ListHeading
        title="Credentials"
        description="A name that is listed here is kept for the agents of its teams. Any member can bind any other name to an agent."
      >
        {editable && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <LimitDialog onClose={close} />}>
            Limit a credential
          </DialogButton>
        )}
      </ListHeading>
      <Loaded query={useGraph(Limits, {})}>
        {({ credentialLimits }) =>
          credentialLimits.length === 0 ? (
            <Muted>No credential is limited.</Muted>
          ) : (
            <DataTable
              label="Limited credentials"
              rows={credentialLimits}
              rowKey={({ credentialRef }) => credentialRef}
              columns={{
                Credential: ({ credentialRef }) => <Named name={credentialRef} />,
                Teams: ({ teams }) => (
                  <Chips names={teams.map(({ name }) => name)} none="None, so no agent" />
                ),
              }}
              actions={editable && ((limit) => <LimitMenu limit={limit} />)}
            />
          )
        }
      </Loaded>
    </>
  );
}
