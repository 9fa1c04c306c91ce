import { Command } from "commander";

export function doctorCommand(): Command {
  return new Command("doctor")
    .description(
      "Check the login, the server, each agent's hooks in this folder and the walls, and name each fix.",
    )
    .action(doctor);
}

async function doctor(): Promise<void> {
  const { examine } = await import("../client/connect/doctor");
  const findings = await examine(process.cwd());
  for (const { level, subject, text } of findings) console.log(`${level.padEnd(5)}  ${subject}: ${text}`);
  if (findings.some(({ level }) => level === "fault")) process.exitCode = 1;
}
