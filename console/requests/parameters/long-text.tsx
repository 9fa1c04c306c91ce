import { Fragment, type ReactNode, useState } from "react";
import { CodeBlock } from "../../ui/code-block";
import { Safe } from "../../ui/safe-text";
import { count } from "../../ui/words";
import classes from "./parameters.module.css";

const CHARACTERS_A_LINE = 120;

export interface Span {
  start: number;
  end: number;
}

/** Stands where something is left out, and says how much. */
export function ShowRest({ rest, onClick }: { rest: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className={classes.rest} onClick={onClick}>
      Show {rest} more
    </button>
  );
}

interface LongTextProps {
  text: string;
  /** About how many lines to show at first. */
  lines?: number;
  /** The parts to mark. None is ever left out. */
  spans?: Span[];
}

/** In the order of the text, with one that lies inside another, as `$(…)` does, taken into it. */
function joined(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    const last = apart.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else apart.push({ start, end });
  }
  return apart;
}

export function LongText({ text, lines = 16, spans = [] }: LongTextProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const opening = text
    .slice(0, lines * CHARACTERS_A_LINE)
    .split("\n", lines)
    .join("\n").length;
  const marks = joined(spans);
  const lastMarked = marks.at(-1)?.end ?? 0;
  const needed = Math.max(opening, lastMarked);
  const cut = isWhole || !text.slice(needed).trim() ? text.length : needed;
  return (
    <div className={classes.block}>
      <CodeBlock>
        {marks.map(({ start, end }, index) => (
          <Fragment key={start}>
            <Safe multiline>{text.slice(marks[index - 1]?.end, start)}</Safe>
            <mark>
              <Safe multiline>{text.slice(start, end)}</Safe>
            </mark>
          </Fragment>
        ))}
        <Safe multiline>{text.slice(lastMarked, cut)}</Safe>
      </CodeBlock>
      {cut < text.length && (
        <ShowRest rest={count(text.length - cut, "character")} onClick={() => setWhole(true)} />
      )}
    </div>
  );
}
