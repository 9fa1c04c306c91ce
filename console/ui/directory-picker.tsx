import { Group, Select, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Search, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Initials } from "./initials";

const Directory = graphql(`
  query Directory($q: String) {
    directory(q: $q) {
      users {
        id
        displayName
        email
      }
      teams {
        id
        name
      }
    }
  }
`);

export interface Party {
  kind: "person" | "team";
  id: string;
  name: string;
  email?: string;
}

interface PickerProps {
  label: string;
  kinds: Party["kind"][];
  /** Those who are chosen already. */
  exclude?: string[];
  onPick: (party: Party) => void;
  placeholder?: string;
  /** What a pick does, where it takes effect at once. */
  description?: string;
}

/** Finds a person or a team by name. It empties after each pick, and the caller lists what was picked. */
export function DirectoryPicker({
  label,
  kinds,
  exclude = [],
  onPick,
  description,
  placeholder = "Search by name",
}: PickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const [q] = useDebouncedValue(search.trim(), 150);
  const { data, error } = useGraph(Directory, { q }, { keepPrevious: true });
  const { users = [], teams = [] } = data?.directory ?? {};
  const parties = [
    ...users.map(({ id, displayName, email }): Party => ({ kind: "person", id, name: displayName, email })),
    ...teams.map(({ id, name }): Party => ({ kind: "team", id, name })),
  ].filter(({ kind, id }) => kinds.includes(kind) && !exclude.includes(id));
  const partyOf = (id: string | null): Party | undefined => parties.find((party) => party.id === id);

  return (
    <Select
      label={label}
      description={description}
      placeholder={placeholder}
      leftSection={<Search />}
      error={error?.message}
      searchable
      searchValue={search}
      onSearchChange={setSearch}
      value={null}
      data={parties.map(({ id, name }) => ({ value: id, label: visible(name) }))}
      // The server has filtered, by email address too.
      filter={({ options }) => options}
      nothingFoundMessage={data ? "No match" : "Loading…"}
      onChange={(id) => {
        const party = partyOf(id);
        if (party) onPick(party);
        setSearch("");
      }}
      renderOption={({ option }) => (
        <Group gap="xs" wrap="nowrap">
          {partyOf(option.value)?.kind === "team" ? (
            <UsersRound />
          ) : (
            <Initials name={option.label} size={20} />
          )}
          {option.label}
          <Text size="xs" c="dimmed" truncate span>
            {visible(partyOf(option.value)?.email ?? "Team")}
          </Text>
        </Group>
      )}
    />
  );
}
