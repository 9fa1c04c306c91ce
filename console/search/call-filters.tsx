import { Autocomplete, Group, NativeSelect, Stack } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import type { Schema } from "../api/graphql";
import { AgentFilter, keyOf, PeriodFilter, PersonFilter, useFilter, usePeriod } from "../ui/filters";
import { PAUSE_MS, SearchBox } from "../ui/search-box";

const VERDICTS: Record<Schema<"CallVerdict">, string> = { ALLOW: "Allowed", ASK: "Asked", DENY: "Denied" };

const NARROW = "0 1 160px";

interface Filter extends Record<"q" | "userId" | "agentId" | "rule", string | null> {
  verdict: Schema<"CallVerdict"> | null;
  since?: string;
  until?: string;
}

export function useCallFilter(): Filter {
  const [params] = useSearchParams();
  return {
    q: params.get("q") || null,
    userId: params.get("person"),
    agentId: params.get("agent"),
    rule: params.get("rule"),
    verdict: keyOf(VERDICTS, params.get("verdict")),
    ...usePeriod(),
  };
}

/** `rules` are offered, and any other can be typed. */
export function CallFilters({ rules }: { rules: string[] }): ReactNode {
  const { q, rule, verdict } = useCallFilter();
  const [[, setQ], [, setRule], [, setVerdict]] = [useFilter("q"), useFilter("rule"), useFilter("verdict")];
  const typeRule = useDebouncedCallback((text: string) => setRule(text.trim()), PAUSE_MS);
  return (
    <Stack gap="sm" role="search">
      <Group gap="xs" align="flex-end">
        <SearchBox
          label="Words of a command, path or any parameter"
          defaultValue={q ?? ""}
          onSearch={setQ}
          isMain
        />
        <Autocomplete
          label="Rule"
          placeholder="Any"
          flex={NARROW}
          data={rules}
          defaultValue={rule ?? ""}
          onChange={typeRule}
        />
        <NativeSelect
          label="Verdict"
          flex={NARROW}
          data={Object.entries({ "": "Any", ...VERDICTS }).map(([value, label]) => ({ value, label }))}
          value={verdict ?? ""}
          onChange={(event) => setVerdict(event.currentTarget.value.toLowerCase())}
        />
      </Group>
      <Group gap="xs" align="flex-end">
        <PersonFilter name="person" label="Started by" />
        <AgentFilter />
        <PeriodFilter />
      </Group>
    </Stack>
  );
}
