import type { ReactNode } from "react";
import { CopyBlock } from "../ui/code-block";

export function ConnectClaudeCode(): ReactNode {
  const commands = [
    `countersign login --url ${location.origin}`,
    "cd your-project",
    "countersign connect claude-code",
  ];
  return <CopyBlock label="the commands" value={commands.join("\n")} />;
}
