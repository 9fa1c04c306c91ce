import type { TextInputProps } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import type { KeyedInput } from "../api/change";
import { fieldError } from "../api/errors";
import type { Operation } from "../api/graphql";
import { useChange } from "../api/hooks";
import {
  type Closable,
  Confirm,
  DialogButton,
  type Draft,
  type FieldWords,
  FormDialog,
  ListHeading,
  Loaded,
  RowMenu,
  useDraft,
  type Warnings,
} from "../ui";
import type { Query } from "../ui/states";

type TextField<Values> = {
  [Field in keyof Values]: string extends Values[Field] ? Field : never;
}[keyof Values] &
  string;

export interface FieldsProps<Values> {
  draft: Draft<Values>;
  /** The props of a text field. The one that names the entry cannot be edited afterwards. */
  field: (name: TextField<Values>) => TextInputProps;
}

/** A table of named entries that owners and admins keep: declared tools, MCP servers or repositories. */
export interface Registry<Entry, Values, Key extends string> {
  words: Record<
    | "title"
    | "description"
    | "add"
    | "addTitle"
    | "editTitle"
    | "save"
    | "remove"
    | "removeTitle"
    | "removeSubmit",
    string
  >;
  /** The field that names an entry. */
  key: Key;
  blank: Values;
  /** The text fields that are sent as null when they are blank. */
  optional: TextField<Values>[];
  valuesOf: (entry: Entry) => Values;
  fieldWords: FieldWords<Values>;
  Fields: ComponentType<FieldsProps<Values>>;
  warningsOf: (values: Values, saved: Entry | undefined) => Warnings;
  /** Says what goes with an entry that is removed. */
  Removal: ComponentType<{ entry: Entry }>;
  save: Operation<unknown, { input: KeyedInput & Values & { expectedRevision: string | null } }>;
  remove: Operation<unknown, { input: KeyedInput & Record<Key, string> }>;
}

export function credentialWarning(
  { url, credentialRef }: Record<"url" | "credentialRef", string>,
  saved: Record<"url" | "credentialRef", string | null> | undefined,
): string | false {
  const [address, credential] = [url.trim(), credentialRef.trim()];
  const isNew = address !== saved?.url || credential !== saved.credentialRef;
  return (
    isNew &&
    Boolean(address && credential) &&
    `The worker then sends the credential ${credential} to ${address}.`
  );
}

/** One with no revision is shipped, or was only seen, and so is not registered. */
type Stored<Key extends string> = Record<Key, string> & { revision: string | null };

interface DialogProps<Entry, Values, Key extends string> extends Closable {
  registry: Registry<Entry, Values, Key>;
  entries: Entry[];
  entry?: Entry;
}

function EntryDialog<Entry extends Stored<Key>, Values extends Record<Key, string>, Key extends string>({
  registry,
  entries,
  entry,
  onClose,
}: DialogProps<Entry, Values, Key>): ReactNode {
  const { words, key, blank, Fields } = registry;
  const draft = useDraft(entry ? registry.valuesOf(entry) : blank, { words: registry.fieldWords });
  const save = useChange(registry.save, { inline: true, onSuccess: onClose });
  const { values } = draft;
  const name = values[key].trim();
  const replaced = entries.find((other) => other[key] === name && other.revision);

  function submit(): void {
    const cleared = registry.optional
      .filter((field) => !String(values[field]).trim())
      .map((field) => [field, null]);
    const expectedRevision = replaced?.revision ?? null;
    save.mutate({ input: { ...values, ...Object.fromEntries(cleared), expectedRevision } });
  }

  return (
    <FormDialog
      title={entry ? words.editTitle : words.addTitle}
      submit={words.save}
      size="lg"
      change={save}
      draft={draft}
      fields={Object.keys(blank)}
      warnings={[
        !entry && replaced && `${name} exists already, and this replaces it.`,
        ...registry.warningsOf(values, replaced),
      ]}
      onSubmit={submit}
      onClose={onClose}
    >
      <Fields
        draft={draft}
        field={(field) => ({
          value: values[field] as string,
          disabled: entry && (field as string) === key,
          error: fieldError(save.error, field),
          onChange: (event) => draft.set({ [field]: event.currentTarget.value } as Partial<Values>),
        })}
      />
    </FormDialog>
  );
}

function RemoveDialog<Entry extends Stored<Key>, Values, Key extends string>({
  registry: { words, key, remove: mutation, Removal },
  entry,
  onClose,
}: Omit<Required<DialogProps<Entry, Values, Key>>, "entries">): ReactNode {
  const remove = useChange(mutation, { inline: true, onSuccess: onClose });
  return (
    <Confirm
      title={words.removeTitle}
      submit={words.removeSubmit}
      change={remove}
      onSubmit={() =>
        remove.mutate({ input: { [key]: entry[key] } as Record<string, string> as Record<Key, string> })
      }
      onClose={onClose}
    >
      <Removal entry={entry} />
    </Confirm>
  );
}

interface ScreenProps<Data, Entry, Values, Key extends string> {
  registry: Registry<Entry, Values, Key>;
  query: Query<Data>;
  entriesOf: (data: Data) => Entry[];
  editable: boolean;
  /** Lists the entries. `menuOf` is false for a viewer who may not change them. */
  children: (entries: Entry[], menuOf: ((entry: Entry) => ReactNode) | false) => ReactNode;
}

export function RegistryScreen<
  Data,
  Entry extends Stored<Key>,
  Values extends Record<Key, string>,
  Key extends string,
>({ registry, query, entriesOf, editable, children }: ScreenProps<Data, Entry, Values, Key>): ReactNode {
  const { words, key } = registry;
  const entries = query.data ? entriesOf(query.data) : [];
  const editor = (entry?: Entry) => (close: () => void) => (
    <EntryDialog {...{ registry, entries, entry }} onClose={close} />
  );
  const menuOf = (entry: Entry): ReactNode => (
    <RowMenu
      name={entry[key]}
      actions={[
        { label: entry.revision ? "Edit" : "Register", dialog: editor(entry) },
        {
          label: words.remove,
          danger: true,
          dialog: (close) => <RemoveDialog registry={registry} entry={entry} onClose={close} />,
        },
      ]}
    />
  );
  return (
    <>
      <ListHeading title={words.title} description={words.description}>
        {editable && (
          <DialogButton leftSection={<Plus />} dialog={editor()}>
            {words.add}
          </DialogButton>
        )}
      </ListHeading>
      <Loaded query={query}>{() => children(entries, editable && menuOf)}</Loaded>
    </>
  );
}
