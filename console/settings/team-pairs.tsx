import { Button, CloseButton, Group, Input, Select, Stack, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useTeamOptions } from "../teams/team-options";

type Pair<Name extends string> = Record<Name | "teamId", string>;

interface PairsProps<Name extends string> {
  /** The field that goes with each team. */
  name: Name;
  label: string;
  placeholder?: string;
  pairs: Pair<Name>[];
  onChange: (pairs: Pair<Name>[]) => void;
  readOnly?: boolean;
  error?: ReactNode;
}

/** Rows that each tie a team to something outside, such as a directory's group or a Slack channel. */
export function TeamPairs<Name extends string>({
  name,
  label,
  placeholder,
  pairs,
  onChange,
  readOnly,
  error,
}: PairsProps<Name>): ReactNode {
  const { options } = useTeamOptions();
  const edit = (place: number, field: Name | "teamId", value: string): void =>
    onChange(pairs.map((pair, at) => (at === place ? { ...pair, [field]: value } : pair)));
  return (
    <Stack gap="xs" align="flex-start">
      {pairs.map((pair, place) => (
        <Group key={place} gap="xs" wrap="nowrap" align="flex-end" w="100%">
          <TextInput
            label={`${label} ${place + 1}`}
            placeholder={placeholder}
            flex={1}
            readOnly={readOnly}
            value={pair[name]}
            onChange={({ currentTarget }) => edit(place, name, currentTarget.value)}
          />
          <Select
            label={`Team ${place + 1}`}
            flex={1}
            searchable
            readOnly={readOnly}
            data={options}
            value={pair.teamId || null}
            onChange={(teamId) => teamId && edit(place, "teamId", teamId)}
          />
          {!readOnly && (
            <CloseButton
              mb={4}
              aria-label={`Remove row ${place + 1}`}
              onClick={() => onChange(pairs.filter((_, at) => at !== place))}
            />
          )}
        </Group>
      ))}
      {error && <Input.Error role="alert">{error}</Input.Error>}
      {!readOnly && (
        <Button
          variant="default"
          size="xs"
          leftSection={<Plus />}
          onClick={() => onChange([...pairs, { [name]: "", teamId: "" } as Pair<Name>])}
        >
          Add {label.toLowerCase()}
        </Button>
      )}
    </Stack>
  );
}
