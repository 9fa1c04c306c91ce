/** Collects bytes in bounded memory. Past its limit it keeps the start and the end, and marks the cut. */
export class Output {
  private readonly head: Buffer[] = [];
  private tail = Buffer.alloc(0);
  private total = 0;

  constructor(private readonly maxBytes: number) {}

  add(chunk: Buffer): void {
    const half = Math.floor(this.maxBytes / 2);
    const room = Math.max(0, half - this.total);
    this.total += chunk.length;
    if (room > 0) this.head.push(chunk.subarray(0, room));
    if (chunk.length > room)
      this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(half - this.maxBytes);
  }

  get isCut(): boolean {
    return this.total > this.maxBytes;
  }

  bytes(): Buffer {
    const mark = this.isCut ? `\n[cut: ${this.total - this.maxBytes} bytes are left out here]\n` : "";
    return Buffer.concat([...this.head, Buffer.from(mark), this.tail]);
  }

  text(): string {
    return this.bytes().toString();
  }
}

export function cutText(text: string, maxBytes: number): string {
  const output = new Output(maxBytes);
  // PostgreSQL cannot store a NUL in text.
  output.add(Buffer.from(text.replaceAll("\0", "\uFFFD")));
  return output.text();
}
