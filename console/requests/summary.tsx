import type { ReactNode } from "react";
import { Safe } from "../ui/safe-text";
import classes from "./card.module.css";

const QUOTED = /(?<=^|[ (])`([^`]+)`(?=$|[ ,.:;?)])/;

/** A sentence of the server's, whose `quoted` parts are set as code. With a stray backtick it stays as it is. */
export function Summary({ children }: { children: string }): ReactNode {
  const parts = children.split(QUOTED);
  if (parts.some((part) => part.includes("`"))) return <Safe>{children}</Safe>;
  return parts.map((part, index) =>
    index % 2 ? (
      <code key={index} className={classes.quoted}>
        <Safe>{part}</Safe>
      </code>
    ) : (
      <Safe key={index}>{part}</Safe>
    ),
  );
}
