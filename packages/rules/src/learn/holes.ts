// Decides which parts of an example are holes: what survives the edit, and what the message names.
import {
  calleeOf,
  findPartner,
  isCall,
  isLiteral,
  isMember,
  isName,
  isSequence,
  isString,
  keyOf,
  roleOf,
  type Span,
  stringOf,
  type SyntaxNode,
} from '#syntax';
import { firstLineOf, quotedIn } from '../message';
import { wordsIn } from '../words';
import type { Anchored, Example } from './examples';
import { findSurvivingRun } from './runs';
import { covers, isAffix, overlaps, spanOf, spansOfText, textsOf } from './spans';
import { findUnchangedEnds } from './unchanged-ends';

/** L and E are the list of `each`, and its item. */
const LETTERS = 'ABCDFGHIJKMNOPQRSTUVWXYZ';

/** A stretch of code, and the hole that stands for it. */
export interface Hole extends Span {
  /** As it is written, such as `$A`, `$$$B` or `$1`. */
  text: string;
  node?: SyntaxNode;
}

export interface Abstraction {
  before: Hole[];
  after: Hole[];
  /** By a slot's text, its digit. */
  slots: Map<string, string>;
  /** The names and values that the edit brings, and that neither the code nor the message has. */
  novel: string[];
  /** Nodes that survive with an edit of their own within them. */
  nested: Map<SyntaxNode, SyntaxNode>;
}

const descendantsOf = (node: SyntaxNode): SyntaxNode[] => [
  node,
  ...(isString(node) && node.kind === 'string' ? [] : node.named.flatMap(descendantsOf)),
];
const isAtom = (node: SyntaxNode) =>
  node.named.length === 0 || (isLiteral(node) && node.kind !== 'template_string');

/** `others` are the file's other errors. */
export function abstractExample(example: Example, others: readonly Anchored[]): Abstraction | undefined {
  // Something may only seem to survive, as a part of something else that does.
  const unused = new Set<string>();
  for (;;) {
    const abstractor = new Abstractor(example, others, unused);
    const abstraction = abstractor.run();
    const idle = [...abstractor.names].filter(
      ([, name]) => !abstraction?.after.some(({ text }) => text.endsWith(name)),
    );
    if (!abstraction || idle.every(([key]) => unused.has(key))) return abstraction;
    for (const [key] of idle) unused.add(key);
  }
}

class Abstractor {
  /** By the code that it stands for, a hole's letter. */
  readonly names = new Map<string, string>();
  private readonly result: Abstraction = {
    before: [],
    after: [],
    slots: new Map(),
    novel: [],
    nested: new Map(),
  };
  private readonly fresh: SyntaxNode[];
  private readonly survivors: Set<string>;
  private readonly message: string;
  private readonly quoted: string[];
  /** The names and values that only the new code has. */
  private readonly inserted: SyntaxNode[];
  private readonly runs = new Map<SyntaxNode, Hole>();
  private letters = 0;

  constructor(
    private readonly example: Example,
    private readonly others: readonly Anchored[],
    private readonly unused: ReadonlySet<string>,
  ) {
    const { old, edited, site } = example;
    this.fresh = edited.flatMap(descendantsOf);
    this.survivors = new Set(this.fresh.map(({ text }) => keyOf(text)));
    this.message = firstLineOf(site.message);
    this.quoted = quotedIn(this.message);
    const known = new Set(
      descendantsOf(old)
        .filter(isAtom)
        .map(({ text }) => keyOf(text)),
    );
    this.inserted = this.fresh.filter(
      (node) =>
        isAtom(node) &&
        /[\w'"]/.test(node.text) &&
        !/fragment|escape/.test(node.kind) &&
        !known.has(keyOf(node.text)),
    );
  }

  run(): Abstraction | undefined {
    const { example, result } = this;
    const ends = findUnchangedEnds(example);
    for (const { old, edited } of ends) {
      const text = `$$$${this.nextLetter()}`;
      result.before.push({ ...old, text });
      result.after.push({ ...edited, text });
    }
    this.visitOld(
      example.old,
      ends.map(({ old }) => old),
    );
    for (const node of example.edited)
      this.visitNew(
        node,
        ends.map(({ edited }) => edited),
      );

    const told = new Set(wordsIn(this.message));
    const unexplained = this.inserted.filter((node) => !result.after.some((hole) => overlaps(hole, node)));
    result.novel = unexplained.map(({ text }) => text).filter((text) => !told.has(text));
    for (const holes of [result.before, result.after])
      holes.sort((left, right) => left.start - right.start || left.end - right.end);
    return this.letters > LETTERS.length || result.slots.size > 9 ? undefined : result;
  }

  private visitOld(node: SyntaxNode, skipped: Span[]): void {
    if (skipped.some((span) => covers(span, node))) return;
    const { before } = this.result;
    const key = keyOf(node.text);
    const survives = this.survivors.has(key) && !this.unused.has(key);
    const { offset } = this.example.site;
    const isClosed =
      !(node.start < offset && offset < node.end) && !skipped.some((span) => overlaps(span, node));

    if (isClosed && this.isSlot(node, survives))
      return void before.push({ ...spanOf(node), text: this.slotOf(node.text), node });
    if (isClosed && survives && !this.mustOpen(node))
      return void before.push({ ...spanOf(node), text: `$${this.nameOf(key)}`, node });
    const partner = isClosed && !survives ? this.findEditedSurvivor(node) : undefined;
    if (partner) {
      this.result.nested.set(node, partner);
      return void before.push({ ...spanOf(node), text: `$${this.nameOf(keyOf(partner.text))}`, node });
    }
    if (node.kind === 'string') return this.visitOldString(node);
    const run = isClosed || isSequence(node) ? this.takeRun(node) : undefined;
    if (!isLiteral(node) || node.kind === 'template_string')
      for (const child of node.named)
        if (!/fragment|escape/.test(child.kind)) this.visitOld(child, run ? [...skipped, run] : skipped);
  }

  /** A name that the edit drops is the message's only if all that the edit brings is the message's too. */
  private isSlot(node: SyntaxNode, survives: boolean): boolean {
    const isTold = (part: SyntaxNode) => this.slotAround(part) !== undefined;
    if (survives)
      return (
        this.quoted.includes(node.text) &&
        this.inserted.every((part) => isTold(part) || wordsIn(this.message).includes(part.text))
      );
    if (!isAtom(node) || isLiteral(node) || !this.inserted.every(isTold)) return false;
    const isKeywordKept = this.example.edited.some(({ text }) =>
      wordsIn(text).some((word) => !wordsIn(this.example.old.text).includes(word)),
    );
    return (
      this.quoted.includes(node.text) ||
      (!isKeywordKept && this.quoted.length === 0 && wordsIn(this.message).includes(node.text))
    );
  }

  /** The node around an inserted name that the message spells out. */
  private slotAround(node: SyntaxNode): SyntaxNode | undefined {
    const around = [node, ...node.ancestors].filter((part) => this.fresh.includes(part));
    // A message that spells out the whole new code says nothing that the old code's own parts do not.
    const isBuiltOfOld = (call: SyntaxNode) =>
      isCall(call) &&
      descendantsOf(this.example.old).some(
        (part) =>
          part !== this.example.old && call.field('arguments')?.named.some(({ text }) => text === part.text),
      );
    return around.findLast(
      (part) => this.quoted.includes(stringOf(part) ?? part.text) && !isBuiltOfOld(part),
    );
  }

  /** What the edit may depend on stays in the pattern. */
  private mustOpen(node: SyntaxNode): boolean {
    const { parent } = node;
    const { old } = this.example;
    if (/^(argument|type_argument)/.test(node.kind) || this.isInCopy(node)) return true;
    if (roleOf(node) === 'number')
      return (
        node.text === '0' || this.inserted.some((part) => roleOf(part) === 'number' && part.text !== '0')
      );
    const isTold = (name: SyntaxNode | undefined) => !!name && wordsIn(this.message).includes(name.text);
    const isOwnCallee =
      isCall(old) &&
      calleeOf(old) === node &&
      !(this.example.edited[0] && this.survivors.has(keyOf(old.text)));
    if (isMember(node)) return isOwnCallee || isTold(node.named.at(-1));
    if (isCall(node) && node === old)
      return isTold((calleeOf(node) as SyntaxNode).findAll('identifier', 'property_identifier').at(-1));
    const isProperty = !!parent && isMember(parent) && parent.named.at(-1) === node && node !== old;
    if (isProperty)
      return isTold(node) || this.inserted.length > 0 || (isCall(old) && calleeOf(old) === parent);
    return (
      isName(node) &&
      (isOwnCallee || (!!parent && isCall(parent) && parent.named[0] === node && node !== old))
    );
  }

  /** A call or a value that the new code has once more is as likely new as copied: `f(g())` becomes `f(g(), g())`. */
  private isInCopy(node: SyntaxNode): boolean {
    const { old } = this.example;
    const countIn = (nodes: SyntaxNode[], { text }: SyntaxNode) =>
      nodes.filter((part) => part.text === text).length;
    const isCopied = (part: SyntaxNode) =>
      (isCall(part) || isLiteral(part)) &&
      old.contains(part) &&
      countIn(this.fresh, part) > countIn(descendantsOf(old), part);
    return node.kind !== 'identifier' && [node, ...node.ancestors].some(isCopied);
  }

  private findEditedSurvivor(node: SyntaxNode): SyntaxNode | undefined {
    const { site, edited, old } = this.example;
    const hasOther = this.others.some(
      ({ offset }) => node.start <= offset && offset < node.end && offset !== site.offset,
    );
    const isWrapped = node !== old || roleOf(node) === 'statement';
    if (
      !hasOther ||
      !isWrapped ||
      node.named.length === 0 ||
      /^(argument|type_argument)/.test(node.kind) ||
      (roleOf(node) === 'concatenation' && node.start === old.start)
    )
      return undefined;
    const partner = findPartner(
      node,
      this.fresh.filter((part) => !edited.includes(part) && part.kind !== 'template_substitution'),
    );
    return partner && !this.unused.has(keyOf(partner.text)) ? partner : undefined;
  }

  private visitOldString(node: SyntaxNode): void {
    const content = stringOf(node) ?? '';
    const span = { start: node.start + 1, end: node.end - 1 };
    if (!content || content.length !== node.text.length - 2) return;
    const isTold = this.quoted.includes(content) && this.inserted.every((part) => this.slotAround(part));
    const survives = this.fresh.some((holder) =>
      textsOf(holder).some((part) => isAffix(content, part, holder)),
    );
    // Where the message gives the whole new string, the old one may be any.
    const [answer, more] = this.example.edited.map((part) => stringOf(part));
    const isAnswered =
      node === this.example.old && answer !== undefined && !more && this.quoted.includes(answer);
    if (isTold) this.result.before.push({ ...span, text: this.slotOf(content) });
    else if (isAnswered) this.result.before.push({ ...span, text: `$${this.nextLetter()}` });
    else if (survives && !this.unused.has(`text ${content}`))
      this.result.before.push({ ...span, text: `$${this.nameOf(`text ${content}`)}` });
  }

  private takeRun(node: SyntaxNode): Span | undefined {
    const run = findSurvivingRun(node, this.example, this.fresh);
    if (!run) return undefined;
    const text = `$$$${this.nextLetter()}`;
    this.result.before.push({ ...run.old, text, node: run.statement });
    this.runs.set(run.first, { ...run.edited, text });
    return run.old;
  }

  private visitNew(node: SyntaxNode, skipped: Span[]): void {
    const { after, slots } = this.result;
    const run = this.runs.get(node);
    if (run) after.push(run);
    if ([...skipped, ...this.runs.values()].some((span) => covers(span, node))) return;
    const isTold =
      slots.has(node.text) || this.inserted.some((part) => this.slotAround(part) === node && !isString(node));
    if (isTold) return void after.push({ ...spanOf(node), text: this.slotOf(node.text), node });

    // Brackets around a hole come back wherever they are needed.
    const isBracketed = /^parenthesized/.test(node.kind) && !/statement$/.test(node.parent?.kind ?? '');
    const name =
      this.names.get(keyOf(node.text)) ??
      (isBracketed ? this.names.get(keyOf(node.named[0]?.text ?? '')) : undefined);
    if (name) return void after.push({ ...spanOf(node), text: `$${name}`, node });
    if (isString(node)) this.visitNewString(node);
    if (node.kind !== 'string')
      for (const child of node.named) if (!/fragment|escape/.test(child.kind)) this.visitNew(child, skipped);
  }

  private visitNewString(node: SyntaxNode): void {
    const { text } = node.source;
    for (const span of spansOfText(node)) {
      const part = text.slice(span.start, span.end);
      const content = [...this.names.keys()]
        .map((key) => /^text (.*)/s.exec(key)?.[1])
        .filter((known) => known !== undefined && isAffix(known, part, node))
        .sort((left, right) => Number(right === part) - Number(left === part))[0];
      if (node.kind === 'string' && this.quoted.includes(part))
        this.result.after.push({ ...span, text: this.slotOf(part) });
      else if (content !== undefined) {
        const start = part.startsWith(content) ? span.start : span.end - content.length;
        this.result.after.push({
          start,
          end: start + content.length,
          text: `$${this.nameOf(`text ${content}`)}`,
        });
      }
    }
  }

  private nameOf(key: string): string {
    if (!this.names.has(key)) this.names.set(key, this.nextLetter());
    return this.names.get(key) as string;
  }

  private slotOf(text: string): string {
    const { slots } = this.result;
    if (!slots.has(text)) slots.set(text, String(slots.size + 1));
    return `$${slots.get(text)}`;
  }

  private nextLetter(): string {
    return LETTERS[this.letters++] ?? 'Z';
  }
}
