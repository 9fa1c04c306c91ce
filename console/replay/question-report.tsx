import { Card, Checkbox, Code, Group, Progress, Text } from "@mantine/core";
import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visible } from "../../policy/visible";
import { startOfLast } from "../api/days";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Summary } from "../requests/summary";
import {
  count,
  DataTable,
  DialogButton,
  Empty,
  ListHeading,
  Loaded,
  Muted,
  Named,
  Safe,
  sentenceCase,
} from "../ui";
import { REPLAYED_DAYS } from "./replay";
import { SuggestionDialog } from "./suggestion-dialog";

const Report = graphql(`
  fragment Report on QuestionReport {
    asked
    unseen
    rules {
      rule
      asked
      approved
      denied
    }
    commands {
      command
      example
      profileIds
      asked
      approved
      denied
    }
  }
`);

const Questions = graphql(
  `
    query QuestionReport($ofAgent: Boolean!, $agentId: ID!, $since: DateTimeISO) {
      agentQuestionReport(agentId: $agentId, since: $since) @include(if: $ofAgent) {
        ...Report
      }
      workspaceQuestionReport(since: $since) @skip(if: $ofAgent) {
        ...Report
      }
    }
  `,
  [Report],
);

type Tally = Record<"asked" | "approved" | "denied", number>;

const TALLY_COLUMNS = {
  Asked: ({ asked }: Tally) => asked.toLocaleString("en"),
  Approved: ({ asked, approved }: Tally) => (
    <Group gap="xs" wrap="nowrap">
      <Progress value={(100 * approved) / asked} color="green" w={64} size="sm" aria-label="Approved" />
      <span>{Math.floor((100 * approved) / asked)}%</span>
    </Group>
  ),
  Denied: ({ denied }: Tally) => (denied > 0 ? denied.toLocaleString("en") : <Muted>0</Muted>),
};

function Suggestions({
  agentId,
  commands,
}: {
  agentId?: string;
  commands: ResultOf<typeof Report>["commands"];
}): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = commands.filter(({ command }) => ticked.includes(command));
  return (
    <>
      <ListHeading
        title="Suggested house commands"
        description="Each would run without asking. Its paths and redirections are still judged."
      >
        <DialogButton
          variant="default"
          disabled={chosen.length === 0}
          dialog={(close) => <SuggestionDialog agentId={agentId} suggestions={chosen} onClose={close} />}
        >
          Replay selected
        </DialogButton>
      </ListHeading>
      <Checkbox.Group value={ticked} onChange={setTicked}>
        <DataTable
          label="Suggested house commands"
          rows={commands}
          rowKey={({ command }) => command}
          columns={{
            Command: ({ command, example }) => (
              <Checkbox
                value={command}
                label={
                  <Code>
                    <Safe>{command}</Safe>
                  </Code>
                }
                description={<Summary>{example}</Summary>}
              />
            ),
            ...TALLY_COLUMNS,
          }}
          actions={(suggestion) => (
            <DialogButton
              variant="subtle"
              size="compact-sm"
              aria-label={`Replay ${visible(suggestion.command)}`}
              dialog={(close) => (
                <SuggestionDialog agentId={agentId} suggestions={[suggestion]} onClose={close} />
              )}
            >
              Replay
            </DialogButton>
          )}
        />
      </Checkbox.Group>
    </>
  );
}

/** What causes the most questions: in this agent's sessions or, without one, in the whole workspace. */
export function QuestionReport({ agentId }: { agentId?: string }): ReactNode {
  const variables = { ofAgent: !!agentId, agentId: agentId ?? "", since: startOfLast(REPLAYED_DAYS) };
  return (
    <Loaded query={useGraph(Questions, variables, { once: true })}>
      {(data) => {
        const { asked, unseen, rules, commands } = (data.agentQuestionReport ??
          data.workspaceQuestionReport)!;
        if (asked === 0) {
          return (
            <Card>
              <Empty icon={MessageCircleQuestion} title="Nobody has been asked yet">
                Once calls ask for approval, this ranks what causes the questions, and suggests how to end the
                needless ones.
              </Empty>
            </Card>
          );
        }
        return (
          <>
            <Text>
              {count(asked, "call")} asked for approval in the last {REPLAYED_DAYS} days.{" "}
              {unseen > 0 && (
                <Muted>
                  In sessions that you do not see: {unseen.toLocaleString("en")}, counted only under the
                  rules.
                </Muted>
              )}
            </Text>
            {commands.length > 0 && <Suggestions agentId={agentId} commands={commands} />}
            <ListHeading title="Rules that ask most" />
            <DataTable
              label="Rules that ask most"
              rows={rules}
              rowKey={({ rule }) => rule}
              columns={{ Rule: ({ rule }) => <Named name={sentenceCase(rule)} />, ...TALLY_COLUMNS }}
            />
          </>
        );
      }}
    </Loaded>
  );
}
