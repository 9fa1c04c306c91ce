import { Alert, Button, List, Stack, Text } from "@mantine/core";
import { GitMerge, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Draft } from "./draft";
import { Safe } from "./safe-text";

/** A sentence for each way in which a save widens access, removes a question or takes something else with it. */
export type Warnings = (string | false | null | undefined)[];

export function sentencesOf(warnings: Warnings = []): string[] {
  return warnings.filter((warning): warning is string => Boolean(warning));
}

function Sentences({ sentences }: { sentences: string[] }): ReactNode {
  return (
    <List
      size="sm"
      spacing={4}
      listStyleType={sentences.length > 1 ? "disc" : "none"}
      p={sentences.length > 1 ? undefined : 0}
    >
      {sentences.map((sentence) => (
        <List.Item key={sentence}>
          <Safe>{sentence}</Safe>
        </List.Item>
      ))}
    </List>
  );
}

export function WarningList({ warnings }: { warnings?: Warnings }): ReactNode {
  const sentences = sentencesOf(warnings);
  if (sentences.length === 0) return null;
  return (
    <Alert color="yellow" icon={<TriangleAlert />} title="Before you go on" p="sm">
      <Sentences sentences={sentences} />
    </Alert>
  );
}

interface ConflictProps {
  draft: Pick<Draft<object>, "conflicts" | "merge">;
  onMerge?: () => void;
}

export function ConflictAlert({ draft: { conflicts, merge }, onMerge }: ConflictProps): ReactNode {
  return (
    <Alert color="red" icon={<GitMerge />} title="Someone else changed this while you were editing" p="sm">
      <Stack gap="xs" align="flex-start">
        <Sentences
          sentences={conflicts.map(({ label, from, to }) => `${label}: was ${from}, and is now ${to}`)}
        />
        <Text>Nothing of yours is saved yet. Your other edits stay.</Text>
        <Button
          variant="default"
          size="xs"
          onClick={() => {
            merge();
            onMerge?.();
          }}
        >
          Keep their change
        </Button>
      </Stack>
    </Alert>
  );
}
