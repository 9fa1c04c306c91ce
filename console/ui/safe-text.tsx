import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { visible } from "../../policy/visible";
import classes from "./ui.module.css";

function visibleLines(text: string): string {
  return text.replace(/[^\n\t]+/g, visible);
}

interface SafeProps {
  children: string;
  /** Line feeds and tabs lay the text out, instead of being spelled. */
  multiline?: boolean;
}

/** Text that a person or an agent wrote, with hidden and direction-changing characters spelled out. */
export function Safe({ children, multiline }: SafeProps): ReactNode {
  if (!multiline) return <bdi className={classes.safe}>{visible(children)}</bdi>;
  return (
    <span className={classes.safe} data-multiline>
      {visibleLines(children)}
    </span>
  );
}

const EMOJI = /(\p{Extended_Pictographic}\uFE0F?(?:\u200D\p{Extended_Pictographic}\uFE0F?)*)/u;

/** A message, which is read and not run: as `Safe`, but emoji keep their joiners and CRLF is a line end. */
export function Prose({ children }: { children: string }): ReactNode {
  const parts = children.replaceAll("\r\n", "\n").split(EMOJI);
  return (
    <span className={classes.safe} data-multiline>
      {parts.map((part, index) => (index % 2 ? part : visibleLines(part))).join("")}
    </span>
  );
}

/** A link to an address that came from outside. Anything but http and https stays text. */
export function ExternalLink({ href }: { href: string }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return <Safe>{href}</Safe>;
  return (
    <Anchor href={href} target="_blank" rel="noreferrer">
      <Safe>{href}</Safe>
    </Anchor>
  );
}
