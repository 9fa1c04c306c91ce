import { stringifyExact } from "./exact-json";
import { isObject, type JsonObject, MAX_BODY_BYTES } from "./http";

const MAX_CONTENT_BYTES = MAX_BODY_BYTES - 64 * 1024;
const CUT_MARK = "\n[cut: the result was too large to record whole]";

type ContentBlock = JsonObject & { type: string };

/** A result from an MCP server or from one of Claude Code's own tools, as a person would read it. */
export function resultText(result: unknown): string {
  if (typeof result === "string") return result;
  if (Array.isArray(result) && result.every(isContentBlock)) {
    return result.map(blockText).join("\n");
  }
  if (isObject(result)) {
    const { content, stdout, stderr, file } = result;
    // The result of an edit holds the whole file, which may be a secret.
    const edited = result.filePath ?? result.notebook_path;
    if (typeof edited === "string") return `Wrote ${edited}`;
    if (typeof content === "string") return content;
    if (Array.isArray(content) && content.length > 0) return resultText(content);
    if (typeof stdout === "string") return [stdout, stderr].filter(Boolean).join("\n");
    if (isObject(file)) return typeof file.content === "string" ? file.content : `[${String(result.type)}]`;
  }
  return stringifyExact(result);
}

export function isResource({ type }: ContentBlock): boolean {
  return type === "resource" || type === "resource_link";
}

function blockText(block: ContentBlock): string {
  if (typeof block.text === "string") return block.text;
  if (!isResource(block)) return `[${block.type}]`;
  const { uri, name, description, text } = isObject(block.resource) ? block.resource : block;
  const heading = [`[${block.type} ${String(uri)}]`, name, description].filter(Boolean).join(" ");
  return typeof text === "string" ? `${heading}\n${text}` : heading;
}

function isContentBlock(value: unknown): value is ContentBlock {
  return isObject(value) && typeof value.type === "string";
}

/** Shortens a result until the request that reports it is within the gate's limit. */
export function cutToFit(content: string): string {
  let kept = content;
  for (;;) {
    const bytes = Buffer.byteLength(JSON.stringify(kept));
    if (bytes <= MAX_CONTENT_BYTES) break;
    kept = kept.slice(0, Math.floor(kept.length * (MAX_CONTENT_BYTES / bytes) * 0.99));
  }
  return kept === content ? content : kept.replace(/[\ud800-\udbff]$/, "") + CUT_MARK;
}
