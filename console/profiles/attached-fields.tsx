import { Checkbox, MultiSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { type Draft, NamesInput, Section } from "../ui";
import type { Profile } from "./catalog";
import type { ProfileValues } from "./values";

type Settings = Profile["attached"];

export function describeAttached({
  confine,
  hostPorts,
  variables,
  terminalAnswers,
  watch,
}: Settings): string {
  const sentences = [
    watch ? "Only watched." : confine ? "Commands are confined." : "Commands are not confined.",
    confine && hostPorts.length > 0 && `They reach the host's ports ${hostPorts.join(", ")}.`,
    confine && variables.length > 0 && `They get the variables ${variables.join(", ")}.`,
    terminalAnswers && "Requests can be answered in the terminal.",
  ];
  return sentences.filter(Boolean).join(" ");
}

export function AttachedFields({ draft, base }: { draft: Draft<ProfileValues>; base?: Settings }): ReactNode {
  const { attached } = draft.values;
  const set = (changes: Partial<Settings>): void => draft.set({ attached: { ...attached, ...changes } });
  const ports = {
    label: "Ports of the host",
    description: "Such as 5432, for a development database.",
    value: attached.hostPorts.map(String),
    onChange: (typed: string[]) => set({ hostPorts: typed.map(Number).filter(Number.isInteger) }),
  };
  const variables = {
    label: "Variables to pass",
    description: "Names such as DATABASE_URL, which would otherwise be held back as credentials.",
    value: attached.variables,
    onChange: (names: string[]) => set({ variables: names }),
  };
  return (
    <Section title="Coding agents on people's machines" description="Hosted sessions ignore these.">
      <Checkbox
        label="Confine shell commands, and ask only about what crosses the walls"
        checked={attached.confine}
        disabled={base?.confine || attached.watch}
        onChange={({ target }) => set({ confine: target.checked })}
      />
      {attached.confine &&
        (base ? <MultiSelect {...ports} data={base.hostPorts.map(String)} /> : <NamesInput {...ports} />)}
      {attached.confine &&
        (base ? <MultiSelect {...variables} data={base.variables} /> : <NamesInput {...variables} />)}
      <Checkbox
        label="Take answers in Claude Code's terminal"
        checked={attached.terminalAnswers}
        disabled={base && !base.terminalAnswers}
        onChange={({ target }) => set({ terminalAnswers: target.checked })}
      />
      <Checkbox
        label="Only watch: record what would ask, and leave it to the agent's own prompts"
        checked={attached.watch}
        disabled={(base && !base.watch) || attached.confine}
        onChange={({ target }) => set({ watch: target.checked })}
      />
    </Section>
  );
}
