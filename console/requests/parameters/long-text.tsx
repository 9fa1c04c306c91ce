import { type ReactNode, useState } from "react";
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
  /** The part to mark. It is never left out. */
  span?: Span | null;
}

export function LongText({ text, lines = 16, span }: LongTextProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const opening = text
    .slice(0, lines * CHARACTERS_A_LINE)
    .split("\n", lines)
    .join("\n").length;
  const cut = isWhole || !text.slice(opening).trim() ? text.length : Math.max(opening, span?.end ?? 0);
  const { start, end } = span ?? { start: cut, end: cut };
  return (
    <div className={classes.block}>
      <CodeBlock>
        <Safe multiline>{text.slice(0, start)}</Safe>
        {span && (
          <mark>
            <Safe multiline>{text.slice(start, end)}</Safe>
          </mark>
        )}
        <Safe multiline>{text.slice(end, cut)}</Safe>
      </CodeBlock>
      {cut < text.length && (
        <ShowRest rest={count(text.length - cut, "character")} onClick={() => setWhole(true)} />
      )}
    </div>
  );
}
