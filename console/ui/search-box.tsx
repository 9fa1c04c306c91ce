import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import type { ReactNode } from "react";

interface SearchBoxProps {
  label: string;
  defaultValue?: string;
  /** Called with the trimmed text, once typing pauses. */
  onSearch: (text: string) => void;
}

export function SearchBox({ label, defaultValue, onSearch }: SearchBoxProps): ReactNode {
  const search = useDebouncedCallback(onSearch, 200);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      defaultValue={defaultValue}
      onChange={(event) => search(event.currentTarget.value.trim())}
      flex="1 1 200px"
    />
  );
}
