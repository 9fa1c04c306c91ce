import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { startOfLast } from "../api/days";
import { graphql } from "../api/graphql";
import { useGraph } from "../api/hooks";
import { Replayed, REPLAYED_DAYS } from "../replay/replay";
import { count, formatTime, Safe } from "../ui";

const ReplayRules = graphql(`
  query ReplayRules($input: ReplayRulesInput!) {
    replay: replayRules(input: $input) {
      since
      total
      skipped
      changed
      changedUnseen
      shifts {
        from
        to
        count
      }
      calls {
        callId
        sessionId
        summary
        from
        to
        reason
      }
      rules {
        rule
        watched
      }
    }
  }
`);

/** What this rules file would have done to recorded calls. */
export function RulesReplay({ source }: { source: string }): ReactNode {
  const since = startOfLast(REPLAYED_DAYS);
  const query = useGraph(ReplayRules, { input: { source, since } }, { once: true });
  const replay = query.data?.replay;
  const period = replay && replay.since > since ? `The calls since ${formatTime(replay.since)}` : undefined;
  return (
    <Replayed query={query} period={period}>
      {replay?.rules
        .filter(({ watched }) => watched > 0)
        .map(({ rule, watched }) => (
          <Text key={rule}>
            <Safe>{`The watched rule “${rule}” would have changed ${count(watched, "call")}.`}</Safe>
          </Text>
        ))}
    </Replayed>
  );
}
