import { Input, Radio, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./forms.module.css";

export type ChoiceWords<Value extends string> = Record<Value, { label: string; description: string }>;

interface ChoicesProps<Value extends string> {
  label: string;
  words: ChoiceWords<Value>;
  /** The values on offer, in order. By default, all. */
  offered?: readonly Value[];
  value: Value;
  onChange: (value: Value) => void;
  /** Shows the value, and not the choices. */
  readOnly?: boolean;
}

/** One of a few values, each with what it means. */
export function Choices<Value extends string>(props: ChoicesProps<Value>): ReactNode {
  const { label, words, offered = Object.keys(words) as Value[], value, onChange, readOnly } = props;
  if (readOnly) {
    return (
      <div>
        <Input.Label labelElement="div">{label}</Input.Label>
        <div className={classes.value}>
          <Text fw={560}>{words[value].label}</Text>
          <Text size="xs" c="dimmed">
            {words[value].description}
          </Text>
        </div>
      </div>
    );
  }
  return (
    <Radio.Group label={label} value={value} onChange={(chosen) => onChange(chosen as Value)}>
      <Stack gap={6}>
        {offered.map((each) => (
          <Radio key={each} value={each} className={classes.choice} {...words[each]} />
        ))}
      </Stack>
    </Radio.Group>
  );
}
