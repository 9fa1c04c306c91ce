import { Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { type Catalog, useCatalog } from "../profiles/catalog";
import { Chips, DataTable, listInWords, Loaded, Named, Safe, WarningList } from "../ui";
import { credentialWarning, type FieldsProps, type Registry, RegistryScreen } from "../registry/registry";

const Register = graphql(`
  mutation RegisterRepository($input: RegisterRepositoryInput!) {
    registerRepository(input: $input) {
      receiptId
    }
  }
`);

const Delete = graphql(`
  mutation DeleteRepository($input: DeleteRepositoryInput!) {
    deleteRepository(input: $input) {
      receiptId
    }
  }
`);

const AgentRepositories = graphql(`
  query AgentRepositories {
    administeredAgents {
      name
      activeRepositoryId
    }
  }
`);

type Repository = Catalog["repositories"][number];
type Values = Record<"id" | "url" | "branch" | "credentialRef", string>;

function Fields({ field }: FieldsProps<Values>): ReactNode {
  return (
    <>
      <TextInput label="Name" placeholder="shop" required data-autofocus {...field("id")} />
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
    </>
  );
}

function Removal({ entry: { id } }: { entry: Repository }): ReactNode {
  return (
    <Stack gap="sm">
      <Text>
        No new session can work in <Safe>{id}</Safe>. The repository itself is not touched.
      </Text>
      <Loaded query={useGraph(AgentRepositories, {}, { once: true })}>
        {({ administeredAgents }) => {
          const names = administeredAgents
            .filter((agent) => agent.activeRepositoryId === id)
            .map(({ name }) => name);
          return (
            <WarningList
              warnings={[names.length > 0 && `This stops the agents that work in it: ${listInWords(names)}.`]}
            />
          );
        }}
      </Loaded>
    </Stack>
  );
}

const REPOSITORIES: Registry<Repository, Values, "id"> = {
  words: {
    title: "Repositories",
    description: "A hosted session can work in one once an operator profile lists it.",
    add: "Add repository",
    addTitle: "Add a repository",
    editTitle: "Edit the repository",
    save: "Save repository",
    remove: "Remove",
    removeTitle: "Remove this repository?",
    removeSubmit: "Remove repository",
  },
  key: "id",
  blank: { id: "", url: "", branch: "main", credentialRef: "" },
  optional: ["credentialRef"],
  valuesOf: ({ id, url, branch, credentialRef }) => ({
    id,
    url: url ?? "",
    branch,
    credentialRef: credentialRef ?? "",
  }),
  fieldWords: { url: "Address", branch: "Default branch", credentialRef: "Credential" },
  Fields,
  warningsOf: (values, saved) => [
    saved &&
      saved.url !== values.url.trim() &&
      "Every agent and profile that has this repository then reads and pushes to the new address.",
    credentialWarning(values, saved),
  ],
  Removal,
  save: Register,
  remove: Delete,
};

export function Repositories({ editable }: { editable: boolean }): ReactNode {
  return (
    <RegistryScreen
      registry={REPOSITORIES}
      query={useCatalog()}
      entriesOf={({ repositories }) => repositories}
      editable={editable}
    >
      {(repositories, menuOf) => (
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

          // The shipped repository has no address, and is not the workspace's to change.
          actions={menuOf && ((repository) => repository.url && menuOf(repository))}
        />
      )}
    </RegistryScreen>
  );
}
