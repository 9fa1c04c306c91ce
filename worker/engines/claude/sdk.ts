const PACKAGE = "@anthropic-ai/claude-agent-sdk";

// The SDK is an optional peer, so the project must compile without its types. These are the parts in use.

export interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens: number;
  cacheCreationInputTokens: number;
  costUSD: number;
}

export interface AssistantMessage {
  type: "assistant";
  uuid: string;
  parent_tool_use_id: string | null;
  /** Set when the text is the SDK's report of a failed request, and not the model's. */
  error?: string;
  message: {
    content: (
      | { type: "text"; text: string }
      | { type: "tool_use"; id: string; name: string; input: Record<string, unknown> }
      | { type: "thinking" }
    )[];
  };
}

export interface ResultMessage {
  type: "result";
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  modelUsage: Record<string, ModelUsage>;
}

export interface Query extends AsyncIterable<AssistantMessage | ResultMessage | { type: "system" | "user" }> {
  interrupt(): Promise<unknown>;
}

interface Sdk {
  query(request: { prompt: string; options: object }): Query;
}

export async function loadSdk(): Promise<Sdk> {
  try {
    require.resolve(PACKAGE);
  } catch {
    throw new Error(
      `The Claude engine needs the Claude Agent SDK. Install it beside Countersign: npm install ${PACKAGE}`,
    );
  }
  return (await import(PACKAGE)) as Sdk;
}
