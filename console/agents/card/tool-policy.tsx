import { Autocomplete, Button, CloseButton, Group, SegmentedControl } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { visible } from "../../../policy/visible";
import { type Draft, Named, Section, sentenceCase } from "../../ui";
import type { CardValues, Permission } from "./card";

const PERMISSIONS = ["ALLOW", "ASK", "DENY"].map((value) => ({ value, label: sentenceCase(value) }));

interface RuleProps {
  name: string;
  detail?: string;
  value: Permission;
  onChange: (value: Permission) => void;
  onRemove?: () => void;
}

function Rule({ name, detail, value, onChange, onRemove }: RuleProps): ReactNode {
  return (
    <Group justify="space-between" gap="xs">
      <Named name={name} detail={detail} />
      <Group gap={4} wrap="nowrap">
        {onRemove && <CloseButton aria-label={`Remove the rule for ${visible(name)}`} onClick={onRemove} />}
        <SegmentedControl
          size="xs"
          aria-label={visible(name)}
          data={PERMISSIONS}
          value={value}
          onChange={(chosen) => onChange(chosen as Permission)}
        />
      </Group>
    </Group>
  );
}

export function ToolPolicy({
  draft: { values, set },
  known,
}: {
  draft: Draft<CardValues>;
  known: string[];
}): ReactNode {
  const [typed, setTyped] = useState("");
  const { perTool } = values;
  const hasRule = (tool: string): boolean => perTool.some(([name]) => name === tool);

  function add(): void {
    const tool = typed.trim();
    if (tool && !hasRule(tool)) set({ perTool: [...perTool, [tool, "ASK"]] });
    setTyped("");
  }

  return (
    <Section
      title="Tool policy"
      description="For a built-in or declared tool, a card can only tighten what the profile and the workspace say."
    >
      <Rule
        name="Built-in tools"
        detail="Allow leaves it to the profile's mode."
        value={values.builtin}
        onChange={(builtin) => set({ builtin })}
      />
      <Rule
        name="Other tools"
        detail="Allow runs an undeclared tool without asking."
        value={values.other}
        onChange={(other) => set({ other })}
      />
      {perTool.map(([tool, permission], index) => (
        <Rule
          key={tool}
          name={tool}
          value={permission}
          onChange={(chosen) =>
            set({ perTool: perTool.map((rule, at) => (at === index ? [tool, chosen] : rule)) })
          }
          onRemove={() => set({ perTool: perTool.filter(([name]) => name !== tool) })}
        />
      ))}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          add();
        }}
      >
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <Autocomplete
            label="A rule for one tool"
            placeholder="Bash"
            flex={1}
            limit={20}
            data={known.filter((tool) => !hasRule(tool))}
            value={typed}
            onChange={setTyped}
          />
          <Button type="submit" variant="default">
            Add rule
          </Button>
        </Group>
      </form>
    </Section>
  );
}
