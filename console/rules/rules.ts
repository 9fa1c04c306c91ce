import type { UseQueryResult } from "@tanstack/react-query";
import { graphql, type ResultOf } from "../api/graphql";
import { useGraph } from "../api/hooks";

const InForce = graphql(`
  query RulesInForce {
    teamRules {
      revision
      source
    }
  }
`);

const ReviewRules = graphql(`
  query ReviewRules($source: String!, $revision: Int!) {
    reviewRules(source: $source, expectedRevision: $revision) {
      issues {
        line
        message
      }
      warnings {
        line
        message
      }
      loosening
      rules {
        id
        then
        watch
      }
    }
  }
`);

export type Rules = ResultOf<typeof InForce>["teamRules"];
export type Review = ResultOf<typeof ReviewRules>["reviewRules"];

export function useRulesInForce(): UseQueryResult<ResultOf<typeof InForce>> {
  return useGraph(InForce, {});
}

/** What saving this text in the place of that revision would find. For owners and admins. */
export function useReview(source: string, { revision }: Rules): UseQueryResult<ResultOf<typeof ReviewRules>> {
  return useGraph(ReviewRules, { source, revision }, { refetchInterval: false });
}
