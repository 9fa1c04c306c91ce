import { TagsInput, type TagsInputProps } from "@mantine/core";
import type { ReactNode } from "react";

/** A list of exact names, typed, pasted or picked. Letter case counts, as it does for tools and commands. */
export function NamesInput(props: TagsInputProps): ReactNode {
  return (
    <TagsInput
      placeholder="Type, then press Enter"
      splitChars={[",", "\n"]}
      isDuplicate={(name, names) => names.includes(name.trim())}
      limit={20}
      autoCapitalize="none"
      spellCheck={false}
      {...props}
    />
  );
}
