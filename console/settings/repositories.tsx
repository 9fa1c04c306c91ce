import { TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useChange } from "../api/hooks";
import { type Catalog, useCatalog } from "../profiles/catalog";
import {
  Chips,
  type Closable,
  Confirm,
  DataTable,
  DialogButton,
  FormDialog,
  Hint,
  ListHeading,
  Loaded,
  Named,
  RowMenu,
  Safe,
  useFields,
} from "../ui";

const Register = graphql(`
  mutation RegisterRepository($input: RegisterRepositoryInput!) {
    registerRepository(input: $input) {
      receiptId
    }
  }
`);

const Delete = graphql(`
  mutation DeleteRepository($id: ID!) {
    deleteRepository(input: { id: $id }) {
      receiptId
    }
  }
`);

type Repository = Catalog["repositories"][number];

function RepositoryDialog({ repository, onClose }: { repository?: Repository } & Closable): ReactNode {
  const register = useChange(Register, { inline: true, onSuccess: onClose });
  const { values, names, field } = useFields(
    {
      id: repository?.id ?? "",
      url: repository?.url ?? "",
      branch: repository?.branch ?? "main",
      credentialRef: repository?.credentialRef ?? "",
    },
    register.error,
  );
  const taken = useCatalog().data?.repositories.some(({ id }) => id === values.id.trim());
  return (
    <FormDialog
      title={repository ? "Edit the repository" : "Add a repository"}
      submit="Save repository"
      change={register}
      fields={names}
      onSubmit={() =>
        register.mutate({
          input: { ...values, id: values.id.trim(), credentialRef: values.credentialRef.trim() || null },
        })
      }
      onClose={onClose}
    >
      <TextInput
        label="Name"
        placeholder="shop"
        required
        disabled={!!repository}
        data-autofocus
        {...field("id")}
      />
      {!repository && taken && <Hint warning>This replaces the repository that has this name.</Hint>}
      <TextInput
        label="Address"
        placeholder="https://github.com/acme/shop.git"
        description="An http(s) address with no credential in it, or a path on the worker."
        required
        {...field("url")}
      />
      <TextInput label="Default branch" required {...field("branch")} />
      <TextInput
        label="Credential (optional)"
        description="The name of a file in the worker's secrets folder, never the token itself."
        {...field("credentialRef")}
      />
    </FormDialog>
  );
}

function RemoveRepository({ id, onClose }: { id: string } & Closable): ReactNode {
  const remove = useChange(Delete, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title="Remove this repository?"
      submit="Remove repository"
      change={remove}
      onSubmit={() => remove.mutate({ id })}
      onClose={onClose}
    >
      No new session can work in <Safe>{id}</Safe>. The repository itself is not touched.
    </Confirm>
  );
}

function RepositoryMenu(repository: Repository): ReactNode {
  // The shipped repository has no address, and is not the workspace's to change.
  if (!repository.url) return null;
  return (
    <RowMenu
      name={repository.id}
      actions={[
        { label: "Edit", dialog: (close) => <RepositoryDialog repository={repository} onClose={close} /> },
        {
          label: "Remove",
          danger: true,
          dialog: (close) => <RemoveRepository id={repository.id} onClose={close} />,
        },
      ]}
    />
  );
}

export function Repositories({ editable }: { editable: boolean }): ReactNode {
  return (
    <>
      <ListHeading
        title="Repositories"
        description="A hosted session can work in one once an operator profile lists it."
      >
        {editable && (
          <DialogButton leftSection={<Plus />} dialog={(close) => <RepositoryDialog onClose={close} />}>
            Add repository
          </DialogButton>
        )}
      </ListHeading>
      <Loaded query={useCatalog()}>
        {({ repositories }) => (
          <DataTable
            label="Repositories"
            rows={repositories}
            rowKey={({ id }) => id}
            columns={{
              Repository: ({ id, url }) => (
                <Named name={id} detail={url ?? "A small app to try things on. The worker makes it."} />
              ),
              Branch: ({ branch }) => <Safe>{branch}</Safe>,
              Credential: ({ credentialRef }) => <Chips names={credentialRef ? [credentialRef] : []} />,
            }}
            actions={editable && ((repository) => <RepositoryMenu {...repository} />)}
          />
        )}
      </Loaded>
    </>
  );
}
