import { claudeCodeConnector } from "../adapters/claude-code/settings";
import type { Connector } from "./connector";

export const CONNECTORS: Connector[] = [claudeCodeConnector];
