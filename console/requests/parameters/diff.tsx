import { diffLines } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { CodeBlock } from "../../ui/code-block";
import { Safe } from "../../ui/safe-text";
import { count } from "../../ui/words";
import { ShowRest } from "./long-text";
import classes from "./parameters.module.css";

const FIRST_LINES = 24;
const MORE_LINES = 2000;
/** Past this many changed lines, finding the smallest diff would hold up the page. */
const LONGEST_DIFF = 500;

interface Line {
  Tag: "ins" | "del" | "span";
  text: string;
}

function linesOf(before: string, after: string): Line[] {
  const changes = diffLines(before, after, { maxEditLength: LONGEST_DIFF }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return changes
    .filter(({ value }) => value !== "")
    .flatMap(({ value, added, removed }) =>
      value
        .replace(/\n$/, "")
        .split("\n")
        .map((text): Line => ({ Tag: added ? "ins" : removed ? "del" : "span", text })),
    );
}

export function Diff({ path, before, after }: { path: string; before: string; after: string }): ReactNode {
  const lines = useMemo(() => linesOf(before, after), [before, after]);
  const [shown, setShown] = useState(FIRST_LINES);
  const amount = (wanted: Line["Tag"]): number => lines.filter(({ Tag }) => Tag === wanted).length;
  const rest = lines.length - shown;
  return (
    <div className={classes.block} data-framed>
      <div className={classes.caption}>
        <code>
          <Safe>{path}</Safe>
        </code>
        <LineCounts added={amount("ins")} removed={amount("del")} />
      </div>
      <CodeBlock>
        {lines.slice(0, shown).map(({ Tag, text }, index) => (
          <Tag key={index} className={classes.line}>
            <Safe multiline>{text}</Safe>
          </Tag>
        ))}
      </CodeBlock>
      {rest > 0 && <ShowRest rest={count(rest, "line")} onClick={() => setShown(shown + MORE_LINES)} />}
    </div>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className={classes.counts}>
      {added > 0 && <span data-added>+{added}</span>}
      {removed > 0 && <span data-removed>−{removed}</span>}
    </span>
  );
}
