import { Group, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTeamOptions } from "../../teams/team-options";
import { NamesInput } from "../../ui";
import { useToolNames } from "../tool-names";
import { type Answers, COMPARISONS, type Faults } from "./common-rules";

export interface Form {
  answers: Answers;
  faults: Faults;
  set: (edits: Partial<Answers>) => void;
}

type FieldOf<Value> = { [Name in keyof Answers]: Answers[Name] extends Value ? Name : never }[keyof Answers];

interface FieldProps<Value> {
  form: Form;
  name: FieldOf<Value>;
  label: string;
  description?: string;
  placeholder?: string;
}

const WIDTH = "1 1 130px";
const SPANS = { "15m": "15 minutes", "1h": "1 hour", "8h": "8 hours", "1d": "1 day", "7d": "7 days" };

export function Words({ form: { answers, faults, set }, name, ...props }: FieldProps<string>): ReactNode {
  return (
    <TextInput
      {...props}
      flex={WIDTH}
      autoCapitalize="none"
      value={answers[name]}
      error={faults[name]}
      onChange={(event) => set({ [name]: event.currentTarget.value })}
    />
  );
}

export function OneOf(props: FieldProps<string> & { options: [value: string, label: string][] }): ReactNode {
  const { form, name, options, ...rest } = props;
  return (
    <NativeSelect
      {...rest}
      flex={WIDTH}
      data={options.map(([value, label]) => ({ value, label }))}
      value={form.answers[name]}
      onChange={(event) => form.set({ [name]: event.currentTarget.value })}
    />
  );
}

function Names({
  form: { answers, faults, set },
  name,
  ...props
}: FieldProps<string[]> & { data?: string[] }): ReactNode {
  return (
    <NamesInput
      {...props}
      value={answers[name]}
      error={faults[name]}
      onChange={(names) => set({ [name]: names })}
    />
  );
}

export function Row({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group gap="xs" align="flex-start">
      {children}
    </Group>
  );
}

/** The fields that say which calls a rule of the chosen kind is about. */
export function SubjectFields({ form }: { form: Form }): ReactNode {
  const tools = (
    <Names form={form} name="tools" label="Tools" description="* is a wildcard." data={useToolNames()} />
  );
  switch (form.answers.kind) {
    case "command":
      return (
        <Row>
          <Words
            form={form}
            name="command"
            label="Command"
            placeholder="terraform destroy"
            description="A program, and any words that follow it. More may follow those."
          />
        </Row>
      );
    case "tool":
      return (
        <>
          {tools}
          <Row>
            <Words form={form} name="parameter" label="Only if (optional)" placeholder="amount" />
            <OneOf form={form} name="comparison" label="Comparison" options={Object.entries(COMPARISONS)} />
            <Words form={form} name="value" label="Value" placeholder="500" />
          </Row>
        </>
      );
    case "files":
      return (
        <Row>
          <Words
            form={form}
            name="folder"
            label="File or folder"
            placeholder="deploy"
            description="From the workspace's root."
          />
        </Row>
      );
    case "push":
      return <Names form={form} name="branches" label="Branches" />;
    case "addresses":
      return (
        <>
          {tools}
          <Names
            form={form}
            name="domains"
            label="Except at these domains (optional)"
            description="An instruction planted in a page or a ticket usually brings its own address."
          />
        </>
      );
    case "rate":
      return (
        <>
          {tools}
          <Row>
            <Words form={form} name="calls" label="Calls beyond" placeholder="20" />
            <OneOf
              form={form}
              name="per"
              label="Within"
              options={Object.entries({ "1m": "1 minute", ...SPANS })}
            />
            <OneOf
              form={form}
              name="by"
              label="Counted for"
              options={Object.entries({
                workspace: "the workspace",
                agent: "each agent",
                person: "each person",
                session: "each session",
              })}
            />
          </Row>
        </>
      );
  }
}

/** Who answers a rule that asks, and for how long. */
export function QuestionFields({ form }: { form: Form }): ReactNode {
  const teams = useTeamOptions().options.map(({ label }): [string, string] => [label, label]);
  const { team, escalateTo } = form.answers;
  return (
    <>
      <Row>
        <OneOf
          form={form}
          name="team"
          label="Approvers"
          options={[["", "Whoever answers for the session"], ...teams]}
        />
        {team && (
          <OneOf
            form={form}
            name="count"
            label="How many of them"
            options={["1", "2", "3", "4", "5"].map((each) => [each, each])}
          />
        )}
      </Row>
      <Row>
        <OneOf form={form} name="escalateTo" label="Escalate to" options={[["", "Nobody"], ...teams]} />
        {escalateTo && (
          <OneOf
            form={form}
            name="escalateAfter"
            label="After"
            options={Object.entries({ "5m": "5 minutes", ...SPANS })}
          />
        )}
        <OneOf
          form={form}
          name="expires"
          label="Expires after"
          options={Object.entries({ "": "The usual time", ...SPANS })}
        />
      </Row>
    </>
  );
}
