/** The start and the end of a stream of text, in bounded memory. Errors sit at one or the other. */
export class BoundedText {
  private head = '';
  private tail: string[] = [];
  private tailLength = 0;
  private omitted = 0;

  constructor(private readonly limit: number) {}

  get truncated(): boolean {
    return this.omitted > 0;
  }

  add(text: string): void {
    const room = Math.max(0, this.limit / 4 - this.head.length);
    this.head += text.slice(0, room);
    if (text.length <= room) return;
    this.tail.push(text.slice(room));
    this.tailLength += text.length - room;
    while (this.tailLength - (this.tail[0]?.length ?? 0) >= this.limit) {
      const dropped = this.tail.shift()?.length ?? 0;
      this.tailLength -= dropped;
      this.omitted += dropped;
    }
  }

  toString(): string {
    return (
      this.head + (this.truncated ? `\n[${this.omitted} characters omitted]\n` : '') + this.tail.join('')
    );
  }
}
