import { Group, NativeSelect, TextInput } from "@mantine/core";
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

interface Typed {
  amount: string;
  unit: Unit;
}

function shown(seconds: number): Typed {
  return { amount: seconds ? String(seconds / UNITS[unitOf(seconds)]) : "", unit: unitOf(seconds) };
}

/** 1.5 and 1,5 are the same. "1,500" could be either of two numbers, and is none. */
function secondsOf({ amount, unit }: Typed): number {
  if (!/^\s*\d*(\.\d*|,\d{0,2})?\s*$/.test(amount)) return 0;
  const seconds = Number((Number(amount.replace(",", ".")) * UNITS[unit]).toFixed(6));
  return Number.isInteger(seconds) ? seconds : 0;
}

interface DurationProps {
  label: string;
  description: string;
  /** In seconds. It is 0 while the field holds no duration. */
  value: number;
  onChange: (seconds: number) => void;
}

export function DurationInput({ label, description, value, onChange }: DurationProps): ReactNode {
  const [typed, setTyped] = useState(() => shown(value));
  // A value from elsewhere, as after Discard, takes the place of what was typed.
  if (secondsOf(typed) !== value) setTyped(shown(value));

  function change(edit: Partial<Typed>): void {
    setTyped({ ...typed, ...edit });
    onChange(secondsOf({ ...typed, ...edit }));
  }

  return (
    <TextInput
      label={label}
      description={description}
      error={!isDuration(value) && "Must be a number that comes to whole seconds, from 1 second to 24 hours."}
      inputMode="decimal"
      value={typed.amount}
      onChange={(event) => change({ amount: event.currentTarget.value })}
      styles={{ wrapper: { width: 96, margin: 0 } }}
      inputContainer={(input) => (
        <Group gap="xs" mb={6}>
          {input}
          <NativeSelect
            aria-label={`${label}: unit`}
            data={LARGEST_FIRST.map((value) => ({ value, label: `${value}s` }))}
            value={typed.unit}
            onChange={(event) => change({ unit: event.currentTarget.value as Unit })}
          />
        </Group>
      )}
    />
  );
}
