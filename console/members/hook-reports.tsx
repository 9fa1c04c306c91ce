import type { ReactNode } from "react";
import { Ago, Muted, Safe } from "../ui";

interface HookReport {
  program: string;
  version: string | null;
  reportedAt: string;
}

export function HookReports({ reports }: { reports: HookReport[] }): ReactNode {
  if (reports.length === 0) return <Muted>None has reported</Muted>;
  return reports.map(({ program, version, reportedAt }) => (
    <div key={`${program} ${version}`}>
      <Safe>{version ? `${program} ${version}` : program}</Safe>, <Ago at={reportedAt} />
    </div>
  ));
}
