import { Group, Select, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { visible } from "../../policy/visible";
import { graphql, type Schema } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { SearchBox } from "../ui/search-box";
import { useAgentChoices } from "./agent-choices";
import classes from "./sessions.module.css";
import { STATUSES } from "./status-badge";

export const REREAD_MS = 5000;

const Counts = graphql(`
  query SessionCounts($relation: SessionRelation, $agentId: ID, $q: String) {
    sessionCounts(relation: $relation, agentId: $agentId, q: $q) {
      total
      needsInput
      running
      queued
      idle
      failed
      stopped
    }
  }
`);

const RELATIONS = {
  STARTED: "Started by me",
  SHARED: "Started by others",
  ADMINISTERED: "Of agents I administer",
};

interface Filter {
  status: Schema<"SessionStatus"> | null;
  relation: Schema<"SessionRelation"> | null;
  agentId: string | null;
  q: string | null;
}

type SetFilter = (name: "status" | "relation" | "agent" | "q", value: string | null) => void;

/** The filter lives in the address, so that it can be linked to and survives going back. */
export function useSessionFilter(): [Filter, SetFilter] {
  const [params, setParams] = useSearchParams();

  function oneOf<Key extends string>(name: string, choices: Record<Key, unknown>): Key | null {
    const value = params.get(name)?.toUpperCase() ?? "";
    return Object.hasOwn(choices, value) ? (value as Key) : null;
  }

  const set: SetFilter = (name, value) => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, name === "q" ? value : value.toLowerCase());
    else next.delete(name);
    setParams(next, { replace: true });
  };
  const [status, relation] = [oneOf("status", STATUSES), oneOf("relation", RELATIONS)];
  return [{ status, relation, agentId: params.get("agent"), q: params.get("q") }, set];
}

export function SessionFilters(): ReactNode {
  const [{ status, ...rest }, set] = useSessionFilter();
  const counts = useGraph(Counts, rest, { keepPrevious: true, refetchInterval: REREAD_MS }).data
    ?.sessionCounts;
  const agents = useAgentChoices().data ?? [];
  const tabs = [
    { value: null, label: "All", amount: counts?.total },
    ...Object.entries(STATUSES).map(([value, { label, counted }]) => ({
      value,
      label,
      amount: counts?.[counted],
    })),
  ];
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <SearchBox label="Search sessions" defaultValue={rest.q ?? ""} onSearch={(q) => set("q", q)} />
        <Select
          aria-label="Whose sessions"
          className={classes.filter}
          data={[
            { value: "", label: "Started by anyone" },
            ...Object.entries(RELATIONS).map(([value, label]) => ({ value, label })),
          ]}
          value={rest.relation ?? ""}
          onChange={(relation) => set("relation", relation)}
        />
        <Select
          aria-label="Agent"
          className={classes.filter}
          data={[
            { value: "", label: "Any agent" },
            ...agents.map(({ id, name }) => ({ value: id, label: visible(name) })),
          ]}
          value={rest.agentId ?? ""}
          onChange={(agent) => set("agent", agent)}
        />
      </Group>
      <Group gap={4} role="group" aria-label="Status">
        {tabs.map(({ value, label, amount }) => (
          <button
            key={label}
            type="button"
            className={classes.tab}
            aria-pressed={value === status}
            onClick={() => set("status", value)}
          >
            {label} <span>{amount?.toLocaleString("en")}</span>
          </button>
        ))}
      </Group>
    </Stack>
  );
}
