import { isObject } from "./http";

/** A result from an MCP server or from one of Claude Code's own tools, as a person would read it. */
export function resultText(result: unknown): string {
  if (typeof result === "string") return result;
  if (Array.isArray(result) && result.every(isContentBlock)) {
    return result
      .map((block) => (typeof block.text === "string" ? block.text : `[${block.type}]`))
      .join("\n");
  }
  if (isObject(result)) {
    const { content, stdout, stderr, file, filePath } = result;
    // The result of an edit holds the whole file, which may be a secret.
    if (typeof filePath === "string") return `Wrote ${filePath}`;
    if (Array.isArray(content) && content.length > 0) return resultText(content);
    if (typeof stdout === "string") return [stdout, stderr].filter(Boolean).join("\n");
    if (isObject(file)) return typeof file.content === "string" ? file.content : `[${String(result.type)}]`;
  }
  return JSON.stringify(result) ?? "";
}

function isContentBlock(value: unknown): value is { type: string; text?: unknown } {
  return isObject(value) && typeof value.type === "string";
}
