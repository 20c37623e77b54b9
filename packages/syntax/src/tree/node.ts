// Each question to the parser crosses into native code, so a node asks only what is needed, and only once.
import type { SgNode } from '@ast-grep/napi';
import { measureBom } from '#disk';

const LONGEST_WALKED = 400;

/** One parsed file. Offsets are indexes into its text, and lines and columns start at 1. */
export class Source {
  readonly root: SyntaxNode;
  private readonly nodes = new Map<number, SyntaxNode>();
  private lineStarts?: number[];

  constructor(
    readonly path: string,
    readonly text: string,
    private readonly native: SgNode,
    readonly hasKind: (kind: string) => boolean,
  ) {
    this.root = this.wrap(native);
  }

  wrap(native: SgNode): SyntaxNode {
    const id = native.id();
    let node = this.nodes.get(id);
    if (!node) this.nodes.set(id, (node = new SyntaxNode(this, native)));
    return node;
  }

  /** The grammars reject a little valid code, so compare this with an earlier count, and not with 0. */
  countErrors(): number {
    const broken = this.native.findAll({ rule: { any: [{ kind: 'ERROR' }, { regex: '^$' }] } });
    return this.text.trim() ? broken.length : 0;
  }

  lineAt(offset: number): number {
    const starts = this.starts();
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** Tools do not count a byte order mark. */
  offsetAt(line: number, column = 1): number | undefined {
    const start = this.starts()[line - 1];
    const mark = line === 1 ? measureBom(this.text) : 0;
    return start === undefined ? undefined : start + mark + column - 1;
  }

  /** The token at an offset, or else the next. */
  leafAt(offset: number): SyntaxNode {
    let node = this.root;
    for (let next; (next = node.children.find(({ end }) => end > offset));) node = next;
    return node;
  }

  private starts(): number[] {
    return (this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
  }
}

export class SyntaxNode {
  readonly kind: string;
  readonly start: number;
  readonly end: number;
  private known: { children?: SyntaxNode[]; parent?: SyntaxNode | null; isNamed?: boolean } = {};

  constructor(
    readonly source: Source,
    private readonly native: SgNode,
  ) {
    const { start, end } = native.range();
    this.kind = String(native.kind());
    this.start = start.index;
    this.end = end.index;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  /** False for a keyword or a sign. */
  get isNamed(): boolean {
    return (this.known.isNamed ??= this.native.isNamed());
  }

  /** With keywords and signs, and without comments. */
  get children(): SyntaxNode[] {
    if (!this.known.children) {
      const all = this.native.children().map((child) => this.source.wrap(child));
      for (const child of all) child.known.parent = this;
      this.known.children = all.filter(({ kind }) => kind !== 'comment');
    }
    return this.known.children;
  }

  get named(): SyntaxNode[] {
    return this.children.filter(({ isNamed }) => isNamed);
  }

  get parent(): SyntaxNode | undefined {
    if (this.known.parent === undefined) {
      const native = this.native.parent();
      this.known.parent = native && this.source.wrap(native);
    }
    return this.known.parent ?? undefined;
  }

  /** The nearest first. */
  get ancestors(): SyntaxNode[] {
    const all = [];
    for (let up = this.parent; up; up = up.parent) all.push(up);
    return all;
  }

  field(name: string): SyntaxNode | undefined {
    const native = this.native.field(name) as SgNode | null;
    return native ? this.source.wrap(native) : undefined;
  }

  /** This node and those within it, of some kinds, in the order of the text. A kind may be of another grammar. */
  findAll(...kinds: string[]): SyntaxNode[] {
    // Starting a native search costs as much as a walk of a few lines. The walk passes over comments.
    if (this.end - this.start < LONGEST_WALKED && !kinds.includes('comment')) return this.walk(kinds, []);
    const any = kinds.filter(this.source.hasKind).map((kind) => ({ kind }));
    return any.length > 0 ? this.native.findAll({ rule: { any } }).map((one) => this.source.wrap(one)) : [];
  }

  private walk(kinds: string[], found: SyntaxNode[]): SyntaxNode[] {
    if (kinds.includes(this.kind) && this.isNamed) found.push(this);
    for (const child of this.children) child.walk(kinds, found);
    return found;
  }

  contains({ start, end }: { start: number; end: number }): boolean {
    return this.start <= start && end <= this.end;
  }
}
