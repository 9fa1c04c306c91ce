// The filters that several lists share. They are in the address, so that a view can be passed on and survives Back.
import { Box, CloseButton, Select, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { visible } from "../../policy/visible";
import { startOf } from "../api/days";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { DayInput } from "./day-input";
import { DirectoryPicker } from "./directory-picker";

const AgentNames = graphql(`
  query AgentFilter {
    agentNames {
      id
      name
      archived
    }
  }
`);

const PersonName = graphql(`
  query PersonFilter($id: ID!) {
    directory(ids: [$id]) {
      users {
        displayName
      }
    }
  }
`);

export const FILTER_WIDTH = "1 1 140px";

export function useFilter(name: string): [string | null, (value: string | null) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string | null): void {
    // Not `params`, which may be from before another filter's change.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  }
  return [params.get(name) || null, set];
}

/** The enum value that an address spells in any letter case, if it is one of these. */
export function keyOf<Key extends string>(choices: Record<Key, unknown>, spelled: string | null): Key | null {
  const key = spelled?.toUpperCase() ?? "";
  return Object.hasOwn(choices, key) ? (key as Key) : null;
}

export function usePeriod(): { since?: string; until?: string } {
  const [params] = useSearchParams();
  return { since: startOf(params.get("from")), until: startOf(params.get("to"), 1) };
}

export function PeriodFilter(): ReactNode {
  const [[from, setFrom], [to, setTo]] = [useFilter("from"), useFilter("to")];
  return (
    <>
      <DayInput label="From" value={from ?? ""} onChange={setFrom} />
      <DayInput label="To" value={to ?? ""} onChange={setTo} />
    </>
  );
}

export function AgentFilter(): ReactNode {
  const [agentId, setAgentId] = useFilter("agent");
  const agents = useGraph(AgentNames, {}).data?.agentNames ?? [];
  return (
    <Select
      label="Agent"
      placeholder="Any"
      flex={FILTER_WIDTH}
      searchable
      allowDeselect
      data={agents.map(({ id, name, archived }) => ({
        value: id,
        label: visible(archived ? `${name} (archived)` : name),
      }))}
      value={agentId}
      onChange={setAgentId}
      rightSectionPointerEvents={agentId ? "all" : "none"}
      rightSection={agentId && <CloseButton aria-label="Any agent" onClick={() => setAgentId(null)} />}
    />
  );
}

export function PersonFilter({ name, label }: { name: string; label: string }): ReactNode {
  const [id, setId] = useFilter(name);
  const { data } = useGraph(PersonName, { id: id ?? "" }, { enabled: id !== null });
  return (
    <Box flex={FILTER_WIDTH}>
      {id ? (
        <TextInput
          label={label}
          readOnly
          value={visible(data?.directory.users[0]?.displayName ?? "One party")}
          rightSection={<CloseButton aria-label="Anyone" onClick={() => setId(null)} />}
        />
      ) : (
        <DirectoryPicker
          label={label}
          placeholder="Anyone"
          kinds={["person"]}
          onPick={(person) => setId(person.id)}
        />
      )}
    </Box>
  );
}
