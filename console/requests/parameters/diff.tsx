import { diffLines } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { CodeBlock } from "../../ui/code-block";
import { Safe } from "../../ui/safe-text";
import { count } from "../../ui/words";
import { ShowRest } from "./long-text";
import classes from "./parameters.module.css";

const FIRST_LINES = 24;
const CONTEXT_LINES = 3;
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

/** Puts a count in the place of each long run of unchanged lines. */
function foldUnchanged(lines: Line[]): (Line | number)[] {
  const rows: (Line | number)[] = [];
  lines.forEach((line, place) => {
    const near = lines.slice(Math.max(0, place - CONTEXT_LINES), place + CONTEXT_LINES + 1);
    const last = rows.at(-1);
    if (near.some(({ Tag }) => Tag !== "span")) rows.push(line);
    else if (typeof last === "number") rows[rows.length - 1] = last + 1;
    else rows.push(1);
  });
  return rows;
}

interface DiffProps {
  path: string;
  before: string;
  after: string;
  firstLines?: number;
  note?: string;
}

/** What is folded away is unchanged, unless there are more changes than a page can hold. */
export function Diff({ path, before, after, firstLines = MORE_LINES, note }: DiffProps): ReactNode {
  const lines = useMemo(() => linesOf(before, after), [before, after]);
  const [isUnfolded, setUnfolded] = useState(lines.length <= FIRST_LINES);
  const rows = useMemo(() => (isUnfolded ? lines : foldUnchanged(lines)), [lines, isUnfolded]);
  const [shown, setShown] = useState(firstLines);
  const amount = (wanted: Line["Tag"]): number => lines.filter(({ Tag }) => Tag === wanted).length;
  const rest = rows.length - shown;
  return (
    <div className={classes.block} data-framed>
      <div className={classes.caption}>
        <code>
          <Safe>{path}</Safe>
        </code>
        <LineCounts added={amount("ins")} removed={amount("del")} />
      </div>
      {note && <div className={classes.caption}>{note}</div>}
      <CodeBlock>
        {rows.slice(0, shown).map((row, index) =>
          typeof row === "number" ? (
            <ShowRest key={index} rest={count(row, "unchanged line")} onClick={() => setUnfolded(true)} />
          ) : (
            <row.Tag key={index} className={classes.line}>
              <Safe multiline>{row.text}</Safe>
            </row.Tag>
          ),
        )}
      </CodeBlock>
      {rest > 0 && <ShowRest rest={count(rest, "line")} onClick={() => setShown(shown + MORE_LINES)} />}
    </div>
  );
}

/** The server does not have the file, so it cannot show what a write would take the place of. */
export function WrittenFile({ path, content }: { path: string; content: string }): ReactNode {
  const note = content.trim()
    ? "If the file exists, this replaces all of it."
    : "This empties the file: all that it holds now is lost.";
  return <Diff path={path} before="" after={content} firstLines={FIRST_LINES} note={note} />;
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className={classes.counts}>
      {added > 0 && <span data-added>+{added}</span>}
      {removed > 0 && <span data-removed>−{removed}</span>}
    </span>
  );
}
