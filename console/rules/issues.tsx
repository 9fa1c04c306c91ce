import { Stack, UnstyledButton } from "@mantine/core";
import type { ReactNode } from "react";
import { Summary } from "../requests/summary";
import type { Mark } from "./code-editor";
import type { Review } from "./rules";
import classes from "./rules.module.css";

export function marksOf({ issues, warnings }: Review): Mark[] {
  return [
    ...issues.map((issue): Mark => ({ ...issue, severity: "error" })),
    ...warnings.map((warning): Mark => ({ ...warning, severity: "warning" })),
  ];
}

export function IssueList({ marks, onPick }: { marks: Mark[]; onPick?: (line: number) => void }): ReactNode {
  if (marks.length === 0) return null;
  return (
    <Stack gap={0} role="group" aria-label="Faults and warnings">
      {marks.map(({ line, message, severity }, index) => (
        <UnstyledButton
          key={index}
          component={onPick ? "button" : "div"}
          className={classes.issue}
          data-severity={severity}
          onClick={() => onPick?.(line)}
        >
          <b>
            {severity === "error" ? "Fault" : "Warning"} on line {line}
          </b>
          <span>
            <Summary>{message}</Summary>
          </span>
        </UnstyledButton>
      ))}
    </Stack>
  );
}
