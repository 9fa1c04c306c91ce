import { Stack } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { parameterText } from "../../../policy/visible";
import { Safe } from "../../ui/safe-text";
import { Diff, WrittenFile } from "./diff";
import { LongText, type Span } from "./long-text";
import classes from "./parameters.module.css";

/** More parameters than this are shown as one folded text. */
const MOST_LISTED = 40;

type Input = Record<string, unknown>;

interface ParametersProps {
  tool: string;
  input: Input;
  spans?: Span[];
}

/** The view that suits the tool, and the parameters that it leaves to be listed. */
function mainView({ tool, input, spans }: ParametersProps): [ReactNode, Input] {
  if ((tool === "Bash" || tool === "Monitor") && typeof input.command === "string") {
    const { command, ...others } = input;
    return [<LongText text={command} spans={spans} />, others];
  }
  if (tool === "ApplyPatch" && typeof input.patch === "string") {
    const { patch, ...others } = input;
    return [<LongText text={patch} />, others];
  }
  const { file_path: path, ...rest } = input;
  if (tool === "Write" && typeof path === "string") {
    const { content, ...others } = rest;
    if (typeof content === "string") return [<WrittenFile path={path} content={content} />, others];
  }
  if (tool === "Edit" && typeof path === "string") {
    const { old_string: before, new_string: after, ...others } = rest;
    if (typeof before === "string" && typeof after === "string") {
      return [<Diff path={path} before={before} after={after} />, others];
    }
  }
  return [null, input];
}

/** Every parameter of a call, exactly. */
export function Parameters(props: ParametersProps): ReactNode {
  const [main, others] = mainView(props);
  const listed = Object.entries(others);
  return (
    <Stack gap="xs">
      {main}
      {listed.length > MOST_LISTED && <LongText text={parameterText(others)} />}
      {listed.length > 0 && listed.length <= MOST_LISTED && (
        <dl className={classes.fields}>
          {listed.map(([name, value]) => (
            <Fragment key={name}>
              <dt>
                <Safe>{name}</Safe>
              </dt>
              <dd>
                <LongText text={parameterText(value)} lines={10} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
    </Stack>
  );
}
