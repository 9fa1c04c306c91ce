import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import type { ReactNode } from "react";

export const PAUSE_MS = 200;

interface SearchBoxProps {
  label: string;
  defaultValue?: string;
  /** Called with the trimmed text, once typing pauses. */
  onSearch: (text: string) => void;
  /** The box of the search screen, which takes the focus as that opens and at the key `/`. */
  isMain?: boolean;
}

export function SearchBox({ label, defaultValue, onSearch, isMain }: SearchBoxProps): ReactNode {
  const search = useDebouncedCallback(onSearch, PAUSE_MS);
  return (
    <TextInput
      type="search"
      autoFocus={isMain}
      aria-keyshortcuts={isMain ? "/" : undefined}
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      defaultValue={defaultValue}
      onChange={(event) => search(event.currentTarget.value.trim())}
      flex="1 1 200px"
    />
  );
}
