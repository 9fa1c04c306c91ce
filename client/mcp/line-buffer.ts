/** Unlike `readline`, it ends a line only at a line feed: a JSON string may hold U+2028. */
export class LineBuffer {
  private unfinished = "";

  /** The lines that this chunk completes. */
  add(chunk: string): string[] {
    const lines = chunk.split("\n");
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop() ?? "";
    return lines;
  }
}
