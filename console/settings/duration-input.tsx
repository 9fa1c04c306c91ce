import { Group, NativeSelect, NumberInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { count } from "../ui";

const UNITS = { hour: 3600, minute: 60, second: 1 };
type Unit = keyof typeof UNITS;
const LARGEST_FIRST = Object.keys(UNITS) as Unit[];

function unitOf(seconds: number): Unit {
  return LARGEST_FIRST.find((unit) => seconds % UNITS[unit] === 0)!;
}

/** "90 seconds" or "10 minutes". */
export function durationInWords(seconds: number): string {
  return count(seconds / UNITS[unitOf(seconds)], unitOf(seconds));
}

export function isDuration(seconds: number): boolean {
  return seconds >= 1 && seconds <= 24 * UNITS.hour;
}

interface DurationProps {
  label: string;
  description: string;
  /** In seconds. It is 0 while the field is empty. */
  value: number;
  onChange: (seconds: number) => void;
}

export function DurationInput({ label, description, value, onChange }: DurationProps): ReactNode {
  const [chosenUnit, setUnit] = useState(unitOf(value));
  const unit = value % UNITS[chosenUnit] === 0 ? chosenUnit : unitOf(value);
  const amount = value / UNITS[unit];
  return (
    <NumberInput
      label={label}
      description={description}
      error={!isDuration(value) && "Must be from 1 second to 24 hours."}
      hideControls
      allowDecimal={false}
      allowNegative={false}
      value={amount || ""}
      onChange={(typed) => {
        setUnit(unit);
        onChange(Number(typed) * UNITS[unit]);
      }}
      styles={{ wrapper: { width: 96, margin: 0 } }}
      inputContainer={(input) => (
        <Group gap="xs" mb={6}>
          {input}
          <NativeSelect
            aria-label={`${label}: unit`}
            data={LARGEST_FIRST.map((value) => ({ value, label: `${value}s` }))}
            value={unit}
            onChange={(event) => {
              const next = event.currentTarget.value as Unit;
              setUnit(next);
              onChange(amount * UNITS[next]);
            }}
          />
        </Group>
      )}
    />
  );
}
