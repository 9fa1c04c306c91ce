import {
  FilePen,
  FileText,
  GitBranch,
  Globe,
  type LucideIcon,
  MessageCircleQuestion,
  Search,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";

const ICONS = new Map<string, LucideIcon>([
  ["Bash", SquareTerminal],
  ["Read", FileText],
  ["Write", FilePen],
  ["Edit", FilePen],
  ["ApplyPatch", FilePen],
  ["NotebookEdit", FilePen],
  ["Glob", Search],
  ["Grep", Search],
  ["WebFetch", Globe],
  ["WebSearch", Globe],
  ["AskUserQuestion", MessageCircleQuestion],
  ["mcp__github__push", GitBranch],
]);

export function ToolIcon({ tool }: { tool: string }): ReactNode {
  const Icon = ICONS.get(tool) ?? Wrench;
  return <Icon />;
}
