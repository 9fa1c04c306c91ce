import { Checkbox, Input, MultiSelect, Select, SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { type ApiError, fieldError } from "../api/errors";
import { Choices, type Draft, NamesInput, Section } from "../ui";
import { AttachedFields } from "./attached-fields";
import { type Catalog, type Profile, profileLabel } from "./catalog";
import { ENGINES, MODES, ModeWarning } from "./modes";
import { type ProfileValues, rebased, usableBases } from "./values";

interface FieldsProps {
  draft: Draft<ProfileValues>;
  catalog: Catalog;
  base?: Profile;
  error: ApiError | null;
}

/** Those that show what the server said of them. */
export const FIELDS = ["name", "allow", "ask", "models"];

function HouseCommands({ draft: { values, set }, base, error }: FieldsProps): ReactNode {
  const allow = {
    label: "Run unasked",
    value: values.allow,
    error: fieldError(error, "allow", values.allow),
    onChange: (allow: string[]) => set({ allow }),
  };
  const inherited = base?.houseCommands.ask ?? [];
  return (
    <Section
      title="House commands"
      description="Shell commands, by their leading words. Their paths, redirections and substitutions are still judged."
    >
      {base ? (
        <MultiSelect
          {...allow}
          data={base.houseCommands.allow}
          disabled={base.houseCommands.allow.length === 0}
          description="Only those that the base runs unasked. An owner adds more in a new version of the base."
        />
      ) : (
        <NamesInput
          {...allow}
          description="Such as go test, cargo test or pytest. They can run code that the agent has edited."
        />
      )}
      <NamesInput
        label="Always ask"
        description={`Such as npm run deploy.${inherited.length > 0 ? " Those of the base stay." : ""}`}
        value={values.ask}
        error={fieldError(error, "ask", values.ask)}
        onChange={(ask) => set({ ask: [...new Set([...inherited, ...ask])] })}
      />
    </Section>
  );
}

function Runtime({ draft: { values, set }, catalog, base, error }: FieldsProps): ReactNode {
  const models = {
    label: "Models",
    value: values.models,
    error: fieldError(error, "models", values.models),
    onChange: (models: string[]) =>
      set({ models, model: models.find((each) => each === values.model) ?? models[0] ?? "" }),
  };
  const registered = catalog.repositories.map(({ id }) => id);
  return (
    <Section
      title="Hosted sessions"
      description={
        base
          ? "The engine and the repositories are the base's."
          : "An attached agent brings its own model and files."
      }
    >
      {!base && (
        <Choices
          label="Engine"
          words={ENGINES}
          value={values.connectionId}
          onChange={(connectionId) => set({ connectionId })}
        />
      )}
      {base ? <MultiSelect {...models} data={base.models} /> : <NamesInput {...models} />}
      {values.models.length > 1 && (
        <Select
          label="Default model"
          data={values.models}
          value={values.model}
          onChange={(model) => set({ model: model! })}
        />
      )}
      {!base && (
        <>
          <MultiSelect
            label="Repositories"
            placeholder="Add a repository"
            description="Those in which its sessions may work."
            searchable
            data={[...new Set([...registered, ...values.repositoryIds])]}
            value={values.repositoryIds}
            onChange={(repositoryIds) => set({ repositoryIds })}
          />
          {values.repositoryIds.length > 0 && (
            <Checkbox
              label="A session may also work without one"
              checked={values.repositoryOptional}
              onChange={(event) => set({ repositoryOptional: event.currentTarget.checked })}
            />
          )}
        </>
      )}
    </Section>
  );
}

export function ProfileFields({
  isNew,
  nameTaken,
  ...props
}: FieldsProps & { isNew: boolean; nameTaken: boolean }): ReactNode {
  const {
    draft: { values, set },
    catalog,
    error,
  } = props;
  const base = catalog.profiles.find(({ id }) => id === values.baseProfileId);
  const bases = usableBases(catalog);
  const modes = base?.offeredModes ?? catalog.permissionModes;

  function chooseBase(id: string | null): void {
    const chosen = bases.find((each) => each.id === id)!;
    set(rebased(values, chosen));
  }

  return (
    <>
      {(isNew || base) && (
        <Section title="Basics">
          {isNew && (
            <TextInput
              label="Name"
              placeholder="backend"
              description="Lower-case letters, digits and hyphens."
              error={nameTaken ? "Another profile has this name." : fieldError(error, "name")}
              autoFocus
              value={values.name}
              onChange={(event) => set({ name: event.currentTarget.value })}
            />
          )}
          {base && (
            <Select
              label="Base"
              description="This profile can be narrower than its base, and never wider."
              error={
                !bases.includes(base) && `${profileLabel(base)} can no longer be a base. Choose another.`
              }
              data={bases.map((each) => ({ value: each.id, label: profileLabel(each) }))}
              value={base.id}
              onChange={chooseBase}
            />
          )}
        </Section>
      )}
      <Section title="Built-in tools">
        <Choices
          label="Mode"
          words={MODES}
          offered={modes}
          value={values.permissionMode}
          onChange={(permissionMode) => set({ permissionMode })}
        />
        {!modes.includes(values.permissionMode) && (
          <Input.Error>{`This base does not offer ${MODES[values.permissionMode].label}. Choose another mode.`}</Input.Error>
        )}
        <ModeWarning mode={values.permissionMode} classifierAvailable={catalog.classifierAvailable} />
        <Checkbox.Group
          label="Tools"
          value={values.tools}
          onChange={(chosen) => set({ tools: catalog.builtinTools.filter((tool) => chosen.includes(tool)) })}
        >
          <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs" mt={4}>
            {catalog.builtinTools.map((tool) => (
              <Checkbox key={tool} value={tool} label={tool} disabled={base?.deny.includes(tool)} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
      </Section>
      <HouseCommands {...props} base={base} />
      <AttachedFields draft={props.draft} base={base?.attached} />
      <Runtime {...props} base={base} />
    </>
  );
}
