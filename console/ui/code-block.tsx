import { ActionIcon, CopyButton, Tooltip } from "@mantine/core";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Safe } from "./safe-text";
import classes from "./ui.module.css";

/** Exact text. Long lines wrap, so that nothing hides beyond the edge. */
export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre className={classes.code}>
      {typeof children === "string" ? <Safe multiline>{children}</Safe> : children}
    </pre>
  );
}

/** A command, link or secret to take elsewhere. `label` completes "Copy …". */
export function CopyBlock({ value, label }: { value: string; label: string }): ReactNode {
  return (
    <div className={classes.copyable}>
      <CodeBlock>{value}</CodeBlock>
      <CopyButton value={value}>
        {({ copied, copy }) => (
          <Tooltip label={copied ? "Copied" : "Copy"}>
            <ActionIcon variant="subtle" color="gray" onClick={copy} aria-label={`Copy ${label}`}>
              {copied ? <Check /> : <Copy />}
            </ActionIcon>
          </Tooltip>
        )}
      </CopyButton>
    </div>
  );
}
