import { Group, Select, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { graphql, type Schema } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { AgentFilter, keyOf, PeriodFilter, PersonFilter, useFilter, usePeriod } from "../ui/filters";
import { SearchBox } from "../ui/search-box";
import classes from "./sessions.module.css";
import { STATUSES } from "./status-badge";

export const REREAD_MS = 5000;

const Counts = graphql(`
  query SessionCounts(
    $relation: SessionRelation
    $agentId: ID
    $q: String
    $userId: ID
    $since: DateTimeISO
    $until: DateTimeISO
  ) {
    sessionCounts(
      relation: $relation
      agentId: $agentId
      q: $q
      userId: $userId
      since: $since
      until: $until
    ) {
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
  userId: string | null;
  since?: string;
  until?: string;
}

export function useSessionFilter(): Filter {
  const [params] = useSearchParams();
  return {
    status: keyOf(STATUSES, params.get("status")),
    relation: keyOf(RELATIONS, params.get("relation")),
    agentId: params.get("agent"),
    userId: params.get("person"),
    q: params.get("q"),
    ...usePeriod(),
  };
}

export function SessionFilters(): ReactNode {
  const { status, ...rest } = useSessionFilter();
  const [[, setQ], [, setRelation], [, setStatus]] = [
    useFilter("q"),
    useFilter("relation"),
    useFilter("status"),
  ];
  const counts = useGraph(Counts, rest, { keepPrevious: true, refetchInterval: REREAD_MS }).data
    ?.sessionCounts;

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
        <SearchBox label="Search sessions" defaultValue={rest.q ?? ""} onSearch={setQ} />
        <Select
          aria-label="Whose sessions"
          className={classes.filter}
          data={[
            { value: "", label: "All that I see" },
            ...Object.entries(RELATIONS).map(([value, label]) => ({ value, label })),
          ]}
          value={rest.relation ?? ""}
          onChange={(relation) => setRelation(relation?.toLowerCase() ?? null)}
        />
      </Group>
      <Group gap="xs" align="flex-end">
        <PersonFilter name="person" label="Started by" />
        <AgentFilter />
        <PeriodFilter />
      </Group>
      <Group gap={4} role="group" aria-label="Status">
        {tabs.map(({ value, label, amount }) => (
          <button
            key={label}
            type="button"
            className={classes.tab}
            aria-pressed={value === status}
            onClick={() => setStatus(value?.toLowerCase() ?? null)}
          >
            {label} <span>{amount?.toLocaleString("en")}</span>
          </button>
        ))}
      </Group>
    </Stack>
  );
}
