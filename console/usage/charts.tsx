import { SimpleGrid } from "@mantine/core";
import type { ReactNode } from "react";
import { dollars, formatDuration } from "../ui";
import { DailyChart } from "./chart";
import type { Usage } from "./usage-query";

const COUNT_STEPS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((power) =>
  [1, 2, 3, 5].map((digit) => digit * 10 ** power),
);
const COST_STEPS = COUNT_STEPS.map((step) => step / 1000);
const SECOND_STEPS = [
  1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 300, 600, 1200, 1800, 3600, 7200, 14_400, 28_800,
];

/** The server leaves out the `days` on which nothing happened. */
export function Charts({ days, dailyCalls, dailyCosts }: Usage & { days: string[] }): ReactNode {
  const calls = days.map((day) => dailyCalls.find((row) => row.day === day));
  const costs = days.map((day) => dailyCosts.find((row) => row.day === day));
  return (
    <>
      <DailyChart
        title="Calls by verdict"
        description="What the rules made of each day's calls, in your time zone."
        empty="No call was made in this period."
        days={days}
        steps={COUNT_STEPS}
        format={(value) => value.toLocaleString("en")}
        series={[
          { label: "Allowed", color: "brand-5", values: calls.map((row) => row?.allowed ?? null) },
          { label: "Asked", color: "yellow-4", values: calls.map((row) => row?.asked ?? null) },
          { label: "Denied", color: "red-5", values: calls.map((row) => row?.denied ?? null) },
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <DailyChart
          title="Time to answer"
          description="The median wait for an answer."
          empty="No request was answered in this period."
          days={days}
          steps={SECOND_STEPS}
          format={(seconds) => formatDuration(seconds).replace(/ 00.$/, "")}
          series={[
            {
              label: "Median",
              color: "blue-5",
              values: calls.map((row) => row?.medianAnswerSeconds ?? null),
            },
          ]}
        />
        <DailyChart
          title="Cost"
          description="Estimated from what the model reports."
          empty="Nothing was metered. Attached and scripted sessions cost nothing here."
          days={days}
          steps={COST_STEPS}
          format={dollars}
          series={[
            {
              label: "Cost",
              color: "green-5",
              values: costs.map((row) => (row ? Number(row.costUsd) : null)),
            },
          ]}
        />
      </SimpleGrid>
    </>
  );
}
