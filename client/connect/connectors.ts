import { claudeCodeConnector } from "../adapters/claude-code/settings";
import { codexConnector } from "../adapters/codex/settings";
import { copilotConnector } from "../adapters/copilot/settings";
import { geminiConnector } from "../adapters/gemini/settings";
import type { Connector } from "./connector";

export const CONNECTORS: Connector[] = [
  claudeCodeConnector,
  codexConnector,
  geminiConnector,
  copilotConnector,
];
