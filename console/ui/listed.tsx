import { Card } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Pages } from "../api/hooks";
import { Empty, Loaded, LoadMore } from "./states";

interface ListedProps<Node> {
  pages: Pages<Node>;
  /** Whether a search or filter is set, which makes an empty list "no match". */
  filtered?: boolean;
  empty?: ReactNode;
  children: (nodes: Node[]) => ReactNode;
}

export const NO_MATCH = (
  <Empty icon={SearchX} title="Nothing matches">
    Try other words, or fewer filters.
  </Empty>
);

/** A paged list in each of its states. */
export function Listed<Node>({ pages, filtered, empty, children }: ListedProps<Node>): ReactNode {
  return (
    <Loaded query={pages}>
      {(nodes) =>
        nodes.length === 0 ? (
          <Card>{filtered ? NO_MATCH : empty}</Card>
        ) : (
          <>
            {children(nodes)}
            <LoadMore pages={pages} />
          </>
        )
      }
    </Loaded>
  );
}
