import { Badge, Modal } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph, usePages } from "../api/hooks";
import {
  Ago,
  type Closable,
  DataTable,
  Empty,
  ErrorAlert,
  Listed,
  Loaded,
  Named,
  RowMenu,
  Safe,
} from "../ui";
import type { Rules } from "./rules";
import { RulesDiff, SaveRulesDialog } from "./saving";

const Revisions = graphql(`
  query RuleRevisions($after: String) {
    ruleRevisions(first: 25, after: $after) {
      nodes {
        revision
        createdAt
        savedBy {
          displayName
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const Sources = graphql(`
  query RuleRevision($revision: Int!, $previous: Int!) {
    chosen: ruleRevision(revision: $revision) {
      source
    }
    previous: ruleRevision(revision: $previous) {
      source
    }
  }
`);

interface RevisionProps extends Closable {
  revision: number;
}

function useSources(revision: number): UseQueryResult<ResultOf<typeof Sources>> {
  return useGraph(Sources, { revision, previous: revision - 1 }, { once: true });
}

function Difference({ revision, onClose }: RevisionProps): ReactNode {
  return (
    <Modal opened onClose={onClose} title={`What revision ${revision} changed`} size="xl">
      <Loaded query={useSources(revision)}>
        {({ chosen, previous }) => (
          <RulesDiff title={`Revision ${revision}`} before={previous?.source ?? ""} after={chosen!.source} />
        )}
      </Loaded>
    </Modal>
  );
}

function GoBack({ revision, inForce, onClose }: RevisionProps & { inForce: Rules }): ReactNode {
  const { data, error } = useSources(revision);
  const title = `Go back to revision ${revision}?`;
  if (data) return <SaveRulesDialog {...{ title, inForce, onClose }} source={data.chosen!.source} />;
  return (
    error && (
      <Modal opened onClose={onClose} title={title}>
        <ErrorAlert error={error} />
      </Modal>
    )
  );
}

export function RevisionsTab({ inForce, editable }: { inForce: Rules; editable: boolean }): ReactNode {
  const pages = usePages(Revisions, {}, ({ ruleRevisions }) => ruleRevisions);
  const empty = (
    <Empty icon={History} title="No revisions yet">
      Each save is kept, with who made it.
    </Empty>
  );
  return (
    <Listed pages={pages} empty={empty}>
      {(revisions) => (
        <DataTable
          label="Revisions"
          rows={revisions}
          rowKey={({ revision }) => String(revision)}
          columns={{
            Revision: ({ revision }) => (
              <Named
                name={`Revision ${revision}`}
                badge={revision === inForce.revision && <Badge color="green">In force</Badge>}
              />
            ),
            "Saved by": ({ savedBy }) => <Safe>{savedBy.displayName ?? "A key"}</Safe>,
            When: ({ createdAt }) => <Ago at={createdAt} />,
          }}
          actions={({ revision }) => (
            <RowMenu
              name={`revision ${revision}`}
              actions={[
                {
                  label: "Show what changed",
                  dialog: (close) => <Difference revision={revision} onClose={close} />,
                },
                editable &&
                  revision < inForce.revision && {
                    label: "Go back to this",
                    dialog: (close) => <GoBack revision={revision} inForce={inForce} onClose={close} />,
                  },
              ]}
            />
          )}
        />
      )}
    </Listed>
  );
}
