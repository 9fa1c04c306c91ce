import { Stack, Text } from "@mantine/core";
import { Check, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { clip } from "../../../policy/visible";
import { LongText } from "../../requests/parameters/long-text";
import { Parameters } from "../../requests/parameters/parameters";
import { StateBadge } from "../../requests/state-badge";
import { ToolIcon } from "../../requests/tool-icon";
import { ExternalLink, Safe } from "../../ui/safe-text";
import { Clock } from "../../ui/time";
import classes from "./thread.module.css";
import type { CallItem } from "./transcript";

function subjectOf(input: CallItem["input"]): string {
  const texts = [input.command, input.file_path, input.pattern, ...Object.values(input)];
  return clip(texts.find((value) => typeof value === "string") ?? "", 200);
}

/** A call that needed nobody: one line, which opens to its parameters and result. */
export function CallRow({ call, startsOpen }: { call: CallItem; startsOpen: boolean }): ReactNode {
  const { at, tool, input, result, bySubagent } = call;
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div className={classes.call} data-subagent={bySubagent || undefined}>
      <button type="button" className={classes.line} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ToolIcon tool={tool} />
        <b>
          <Safe>{tool}</Safe>
        </b>
        <code>
          <Safe>{subjectOf(input)}</Safe>
        </code>
        <Clock at={at} />
        {result?.state === "EXECUTED" ? (
          <Check role="img" aria-label="Executed" color="var(--mantine-color-green-text)" />
        ) : (
          <StateBadge state={result?.state ?? "STARTED"} />
        )}
        <ChevronRight className={classes.chevron} />
      </button>
      {isOpen && (
        <Stack gap="xs" px={12} pb={12}>
          <Parameters tool={tool} input={input} />
          {result && (
            <>
              <Text size="xs" c="dimmed">
                {result.content ? "Result" : "No output"}
              </Text>
              {result.content && <LongText text={result.content} />}
            </>
          )}
        </Stack>
      )}
      {result?.link && (
        <Text px={12} pb={8}>
          <ExternalLink href={result.link} />
        </Text>
      )}
    </div>
  );
}
