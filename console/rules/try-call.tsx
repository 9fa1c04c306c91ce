import { Autocomplete, Button, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf, type Schema } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Summary } from "../requests/summary";
import { ErrorAlert, Facts, listInWords, NamesInput, Safe, Section, useFields } from "../ui";
import { ruleInWords, VerdictBadge } from "../requests/verdict";
import { useToolNames } from "./tool-names";

const TryRules = graphql(`
  query TryRules($input: TryRulesInput!) {
    tryRules(input: $input) {
      verdict
      rule
      reason
      approvers
    }
  }
`);

type Call = Omit<Schema<"TryRulesInput">, "source">;

const SHELL = "Bash";

function objectIn(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return value?.constructor === Object ? (value as Record<string, unknown>) : null;
  } catch {
    return null;
  }
}

function Tried({ verdict, rule, reason, approvers }: ResultOf<typeof TryRules>["tryRules"]): ReactNode {
  const places = [...new Set(approvers)].map(
    (name) => `${approvers.filter((other) => other === name).length} of ${name}`,
  );
  return (
    <Facts
      facts={{
        Verdict: <VerdictBadge verdict={verdict} />,
        Rule: <Safe>{ruleInWords(rule)}</Safe>,
        Reason: <Summary>{reason}</Summary>,
        Approvers: places.length > 0 && <Safe>{listInWords(places)}</Safe>,
      }}
    />
  );
}

/** It is judged again whenever the text changes. */
function Verdict({ source, call }: { source: string; call: Call }): ReactNode {
  const { data, error } = useGraph(TryRules, { input: { ...call, source } }, { once: true });
  if (error) return <ErrorAlert error={error} />;
  return data ? <Tried {...data.tryRules} /> : <Text c="dimmed">Trying…</Text>;
}

export function TryCall({ source }: { source: string }): ReactNode {
  const tools = useToolNames();
  const [tool, setTool] = useState(SHELL);
  const [afterTools, setAfterTools] = useState<string[]>([]);
  const { values, field } = useFields({ command: "", input: "", userRequest: "", agent: "" }, null);
  const isShell = tool.trim() === SHELL;
  const input = isShell ? { command: values.command } : objectIn(values.input);
  const [userRequest, agent] = [values.userRequest, values.agent.trim() || null];
  const call = input && { tool: tool.trim(), input, userRequest, agent, afterTools };
  const [tried, setTried] = useState<string>();
  const isTried = tried === JSON.stringify(call);
  return (
    <Section title="Try a call" description="The verdict that the text above gives it. Nothing is run.">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          setTried(JSON.stringify(call));
        }}
      >
        <Stack gap="sm">
          <Autocomplete label="Tool" required data={tools} limit={8} value={tool} onChange={setTool} />
          {isShell ? (
            <TextInput label="Command" required placeholder="terraform destroy" {...field("command")} />
          ) : (
            <Textarea
              label="Parameters"
              placeholder='{ "amount": 900 }'
              autosize
              {...field("input")}
              error={isTried && !input && 'They must be a JSON object, such as { "amount": 900 }.'}
            />
          )}
          <details>
            <summary>Its session</summary>
            <Stack gap="sm" pt="xs">
              <TextInput label="What the person asked for" {...field("userRequest")} />
              <TextInput label="Agent's slug" {...field("agent")} />
              <NamesInput
                label="Tools used earlier"
                data={tools}
                value={afterTools}
                onChange={setAfterTools}
              />
            </Stack>
          </details>
          <Group>
            <Button type="submit" variant="default">
              Try it
            </Button>
          </Group>
          <div role="status">{isTried && call && <Verdict source={source} call={call} />}</div>
        </Stack>
      </form>
    </Section>
  );
}
