import { Badge, Card, Group, Progress, Text } from "@mantine/core";
import { MessageCircleQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { visible } from "../../policy/visible";
import { startOfLast } from "../api/days";
import { graphql } from "../api/graphql";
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
  sentenceCase,
} from "../ui";
import { REPLAYED_DAYS } from "./replay";
import { type Suggestion, SuggestionDialog, SuggestionFields } from "./suggestion-dialog";

const Report = graphql(
  `
    fragment Report on QuestionReport {
      asked
      unseen
      rules {
        rule
        asked
        approved
        denied
      }
      suggestions {
        ...SuggestionFields
      }
    }
  `,
  [SuggestionFields],
);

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

interface SuggestionsProps {
  agentId?: string;
  suggestions: Suggestion[];
  onAdopted: () => void;
}

function Suggested({ title, adopted, allowances }: Suggestion): ReactNode {
  return (
    <>
      <Text fw={500}>
        <Summary>{title}</Summary>
      </Text>
      {allowances.map((allowance) => (
        <Text key={allowance.id} size="xs" c="dimmed">
          <Summary>{allowance.title}</Summary>
          {allowance.adopted && !adopted && " (adopted)"}
        </Text>
      ))}
    </>
  );
}

function Suggestions({ suggestions, ...forDialog }: SuggestionsProps): ReactNode {
  return (
    <>
      <ListHeading
        title="Suggested rules"
        description="The narrowest that would have ended these questions. Secrets and protected paths still ask."
      />
      <DataTable
        label="Suggested rules"
        rows={suggestions}
        rowKey={({ title }) => title}
        columns={{ Suggestion: Suggested, ...TALLY_COLUMNS }}
        actions={(suggestion) =>
          suggestion.adopted ? (
            <Badge color="green">Adopted</Badge>
          ) : (
            <DialogButton
              variant="default"
              size="compact-sm"
              aria-label={`Review: ${visible(suggestion.title.replaceAll("`", ""))}`}
              dialog={(close) => <SuggestionDialog {...forDialog} suggestion={suggestion} onClose={close} />}
            >
              Review
            </DialogButton>
          )
        }
      />
    </>
  );
}

/** What causes the most questions: in this agent's sessions or, without one, in the whole workspace. */
export function QuestionReport({ agentId }: { agentId?: string }): ReactNode {
  const variables = { ofAgent: !!agentId, agentId: agentId ?? "", since: startOfLast(REPLAYED_DAYS) };
  const report = useGraph(Questions, variables, { once: true });
  return (
    <Loaded query={report}>
      {(data) => {
        const { asked, unseen, rules, suggestions } = (data.agentQuestionReport ??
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
                  In sessions that you do not see: {unseen.toLocaleString("en")}. They suggest only what asks
                  often, and never show an argument.
                </Muted>
              )}
            </Text>
            {suggestions.length > 0 && (
              <Suggestions
                agentId={agentId}
                suggestions={suggestions}
                onAdopted={() => void report.refetch()}
              />
            )}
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
