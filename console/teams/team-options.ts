import { visible } from "../../policy/visible";
import { graphql } from "../api/graphql";
import { useAllPages } from "../api/hooks";

const TeamOptions = graphql(`
  query TeamOptions($after: String) {
    teams(first: 100, after: $after) {
      nodes {
        id
        name
        holding
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

/** For owners and admins: every team that takes members, as the options of a select. */
export function useTeamOptions(): {
  options: { value: string; label: string }[];
  nameOf: (id: string) => string;
  error: { message: string } | null;
} {
  const { data = [], error } = useAllPages(TeamOptions, {}, ({ teams }) => teams);
  const options = data
    .filter(({ holding }) => !holding)
    .map(({ id, name }) => ({ value: id, label: visible(name) }));
  return {
    options,
    error,
    nameOf: (id) => options.find(({ value }) => value === id)?.label ?? "a deleted team",
  };
}
