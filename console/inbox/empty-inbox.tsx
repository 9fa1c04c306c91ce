import { Card } from "@mantine/core";
import { CheckCheck, OctagonPause } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { useViewer } from "../shell/viewer";
import { Safe } from "../ui/safe-text";
import { Empty, Loaded } from "../ui/states";
import { GettingStarted } from "./getting-started";

const Progress = graphql(`
  query Progress {
    sessions(first: 3) {
      nodes {
        kind
      }
      pageInfo {
        hasNextPage
      }
    }
  }
`);

export function EmptyInbox(): ReactNode {
  const { haltedAt, haltReason } = useViewer().workspace;
  const progress = useGraph(Progress, {});
  if (haltedAt) {
    return (
      <Empty icon={OctagonPause} title="No call starts until the workspace is resumed">
        <Safe>{haltReason ?? "An owner or admin can resume it in the settings."}</Safe>
      </Empty>
    );
  }
  return (
    <Loaded query={progress}>
      {({ sessions: { nodes, pageInfo } }) =>
        // The steps stay past the first tries, until an agent is connected or the workspace is plainly in use.
        pageInfo.hasNextPage || nodes.some(({ kind }) => kind === "ATTACHED") ? (
          <Card>
            <Empty icon={CheckCheck} title="All clear">
              When an agent needs a person, its request appears here at once.
            </Empty>
          </Card>
        ) : (
          <GettingStarted hasTried={nodes.length > 0} />
        )
      }
    </Loaded>
  );
}
