import { TextInput } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";

interface DayInputProps {
  label: string;
  /** Such as 2026-12-28, or empty. */
  value: string;
  onChange: (day: string) => void;
}

/** A year passes through 0002 and 0020 as it is typed, and setting the field's value then would start it over. */
export function DayInput({ label, value, onChange }: DayInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (document.activeElement !== input.current) input.current!.value = value;
  }, [value]);
  return (
    <TextInput
      ref={input}
      type="date"
      label={label}
      max="9999-12-31"
      flex="1 1 140px"
      onChange={({ currentTarget: { value: day } }) => onChange(day.startsWith("0") ? "" : day)}
    />
  );
}
