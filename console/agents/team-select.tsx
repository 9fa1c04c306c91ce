import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";

const TeamChoices = graphql(`
  query TeamChoices($all: Boolean!, $q: String) {
    teams(q: $q, first: 100) @include(if: $all) {
      nodes {
        id
        name
        holding
      }
    }
    myTeams(q: $q, first: 100) @skip(if: $all) {
      nodes {
        id
        name
        holding
      }
    }
  }
`);

export interface TeamChoice {
  value: string;
  label: string;
  holding: boolean;
}

/** Chooses a responsible team by name. Anyone below admin is offered only their own. */
export function TeamSelect({
  team,
  onChange,
}: {
  team: TeamChoice | null;
  onChange: (team: TeamChoice) => void;
}): ReactNode {
  const all = useViewer().can("team.manage");
  const [search, setSearch] = useState("");
  const [q] = useDebouncedValue(search === team?.label ? "" : search.trim(), 150);
  const { data, error } = useGraph(TeamChoices, { all, q }, { keepPrevious: true });
  const found = (data?.teams ?? data?.myTeams)?.nodes.map(({ id, name, holding }) => ({
    value: id,
    holding,
    label: visible(name),
  }));
  const choices =
    team && !found?.some(({ value }) => value === team.value) ? [team, ...(found ?? [])] : found;
  return (
    <Select
      label="Responsible team"
      description="Its members run the agent and read its settings. Its leads administer it."
      placeholder="Search by name"
      required
      searchable
      data={choices}
      value={team?.value ?? null}
      onChange={(id) => choices?.filter(({ value }) => value === id).forEach(onChange)}
      onSearchChange={setSearch}
      nothingFoundMessage={data ? "No match" : "Loading…"}
      error={
        error?.message ??
        (q === "" &&
          found?.length === 0 &&
          "You are in no team yet. Ask an owner or admin to add you to one.")
      }
    />
  );
}

export function holdingWarning(team: TeamChoice | null): string | false {
  return (
    Boolean(team?.holding) &&
    `${team!.label} is the holding team, which keeps nobody out. Every member then sees, and can pause or end, each of the agent's sessions that is shared with the workspace, past ones too.`
  );
}
