import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import { count } from "./words";

const CHOICES = [1, 2, 3, 4, 5].map((people) => ({
  value: String(people),
  label: count(people, "person", "people"),
}));

interface ApprovalsProps extends Omit<NativeSelectProps, "value" | "onChange"> {
  value: number;
  onChange: (people: number) => void;
}

/** How many different people must approve. */
export function ApprovalsSelect({ onChange, ...props }: ApprovalsProps): ReactNode {
  return (
    <NativeSelect
      data={CHOICES}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
      {...props}
    />
  );
}
