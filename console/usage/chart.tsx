import { ColorSwatch, Group, Text, Tooltip, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import { Section } from "../ui";
import classes from "./usage.module.css";

export interface Series {
  label: string;
  color: string;
  /** One for each day. Null where there is nothing to measure. */
  values: (number | null)[];
}

interface ChartProps {
  title: string;
  description: string;
  /** Stands in for a chart that would have no bar. */
  empty: string;
  days: string[];
  series: Series[];
  format: (value: number) => string;
  /** The distances that the axis may put between its lines, smallest first. */
  steps: number[];
}

const LINES = [3, 2, 1, 0];

const dayFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

function dayLabel(day: string): string {
  return dayFormat.format(new Date(day));
}

function fill(color: string): string {
  return `var(--mantine-color-${color})`;
}

/** The chart's figures, for those who do not see it. */
function Figures({ title, days, series, format }: ChartProps): ReactNode {
  return (
    <VisuallyHidden component="div">
      <table aria-label={title}>
        <thead>
          <tr>
            <th>Day</th>
            {series.map(({ label }) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {days.map(
            (day, at) =>
              series.some(({ values }) => values[at] !== null) && (
                <tr key={day}>
                  <th scope="row">{dayLabel(day)}</th>
                  {series.map(({ label, values }) => (
                    <td key={label}>{format(values[at] ?? 0)}</td>
                  ))}
                </tr>
              ),
          )}
        </tbody>
      </table>
    </VisuallyHidden>
  );
}

function Bars({ days, series, format, steps, highest }: ChartProps & { highest: number }): ReactNode {
  const step = steps.find((each) => each * LINES[0]! >= highest) ?? highest;
  const tip = (at: number): ReactNode => (
    <>
      <b>{dayLabel(days[at]!)}</b>
      {series.map(({ label, values }) => (
        <div key={label}>
          {label}: {values[at] == null ? "none" : format(values[at])}
        </div>
      ))}
    </>
  );
  return (
    <div className={classes.chart} aria-hidden>
      <div className={classes.scale}>
        {LINES.map((line) => (
          <span key={line}>{format(line * step)}</span>
        ))}
      </div>
      <div className={classes.bars}>
        {days.map((day, at) => (
          <Tooltip key={day} label={tip(at)} position="top" fz="xs">
            <div>
              {series.map(
                ({ label, color, values }) =>
                  !!values[at] && (
                    <span
                      key={label}
                      style={{
                        height: `${(100 * values[at]) / (step * LINES[0]!)}%`,
                        background: fill(color),
                      }}
                    />
                  ),
              )}
            </div>
          </Tooltip>
        ))}
      </div>
      <div className={classes.days}>
        {[0, days.length >> 1, days.length - 1].map((at) => (
          <span key={at}>{dayLabel(days[at]!)}</span>
        ))}
      </div>
    </div>
  );
}

/** A bar for each day, with the series stacked. */
export function DailyChart(props: ChartProps): ReactNode {
  const { title, description, empty, days, series } = props;
  const highest = Math.max(
    ...days.map((_, at) => series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0)),
  );
  const legend = series.map(({ label, color }) => (
    <Group key={label} gap={6} fz="xs" ml={4}>
      <ColorSwatch color={fill(color)} size={10} radius={3} withShadow={false} />
      {label}
    </Group>
  ));
  return (
    <Section title={title} description={description} actions={series.length > 1 && legend}>
      {highest > 0 ? (
        <>
          <Bars {...props} highest={highest} />
          <Figures {...props} />
        </>
      ) : (
        <Text c="dimmed" className={classes.blank}>
          {empty}
        </Text>
      )}
    </Section>
  );
}
