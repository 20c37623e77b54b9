// Writes a call's arguments in their new arrangement. Their layout and their comments stay.
import { groupBy } from '#disk';
import type { Piece, Span, SyntaxNode } from '#syntax';
import { type CallChange, isGathered, type Slot } from '../model/change';
import { readLineBreak } from './edit';

const COMMENTS_BEFORE = /(?:\/\*(?:(?!\*\/)[^])*\*\/\s*|\/\/.*\r?\n\s*)*$/;

export interface Argument {
  slot: Slot;
  /** What is written for it. */
  value: Piece;
  node?: SyntaxNode;
  /** It may stand as a shorthand. */
  name?: string;
}

/** The whole of `list`, which is a call's brackets with what is in them. */
export function writeArguments(list: SyntaxNode, given: Argument[], call: CallChange): Piece[] {
  const items = arrange(given, call);
  const { text } = list.source;
  const nodes = list.named;
  const gaps = [list.start + 1, ...nodes.map(({ end }) => end)].map((start, index) =>
    splitGap(text.slice(start, nodes[index]?.start ?? list.end - 1), index === 0),
  );
  const isOneObject =
    items.length > 0 && items.every(({ slot }) => slot.index === 0 && isGathered(slot)) && call.required <= 1;
  const inlined = nodes.find((node) => items.at(-1)?.node === node && listInlined(items.at(-1)));
  const isTall = gaps[0]?.space.includes('\n') === true;
  const tallEntry =
    !isTall && inlined?.named[0] && inlined.named[0].line > inlined.line ? inlined.named[0] : undefined;
  const entryBreak = tallEntry && readLineBreak(text, tallEntry.start);
  const padding = {
    open: entryBreak ?? ' ',
    close: tallEntry && inlined ? `,${readLineBreak(text, inlined.end - 1)}` : ' ',
  };
  const hugs = isOneObject && isTall;

  const travels = gaps.slice(1).every(({ space }) => space.includes('\n'));
  const pieces = items.flatMap((item, position): Piece[] => {
    const isLast = position === items.length - 1;
    const from = item.node ? nodes.indexOf(item.node) : -1;
    const gap = gaps[isLast ? nodes.length : position + 1] ?? {
      comma: ',',
      remark: '',
      space: ' ',
      lead: '',
    };
    const opens = !hugs && item.opens ? `{${padding.open}` : '';
    const closes = !hugs && item.closes ? `${padding.close}}` : '';
    const remark = travels ? (gaps[from + 1]?.remark ?? '') : gap.remark;
    const space = entryBreak && isGathered(item.slot) && !item.closes ? entryBreak : gap.space;
    const after = `${isLast ? gap.comma : gap.comma || ','}${from < 0 ? '' : remark}${space || (isLast ? '' : ' ')}`;
    return [
      item.before,
      opens,
      gaps[from]?.lead ?? '',
      ...writeValue(item),
      closes,
      item.after,
      after,
      isLast ? gap.lead : '',
    ];
  });
  const [opening] = gaps;
  const empty = items.length === 0 ? listFillers(0, call.required, call).join(', ') : '';
  return [hugs ? '({' : '(', `${opening?.remark}${opening?.space}`, empty, ...pieces, hugs ? '})' : ')'];
}

/** The arguments for a function that has the old parameters, and only calls the new one. */
export function writeForwarded(names: readonly string[], call: CallChange): string {
  const given = names.flatMap((name, index) => {
    const slot = call.parameters[index]?.slot;
    return slot ? { slot, value: name, name } : [];
  });
  const texts = arrange(given, call).map(
    (item) =>
      `${item.before}${item.opens ? '{ ' : ''}${writeValue(item).join('')}${item.closes ? ' }' : ''}${item.after}`,
  );
  return `(${texts.join(', ')})`;
}

interface Item extends Argument {
  opens: boolean;
  closes: boolean;
  /** What stands for the arguments that are left out around it. */
  before: string;
  after: string;
}

function arrange(given: Argument[], call: CallChange): Item[] {
  const isNothing = ({ slot, node }: Argument) =>
    slot.isSpread && /^(undefined|\{\s*\})$/.test(node?.text ?? '');
  const groups = [
    ...groupBy(
      given.filter((argument) => !isNothing(argument)),
      ({ slot }) => slot.index,
    ),
  ];
  groups.sort(([left], [right]) => left - right);
  return groups.flatMap(([index, group], rank) => {
    const missingBefore = listFillers((groups[rank - 1]?.[0] ?? -1) + 1, index, call);
    const missingAfter = rank === groups.length - 1 ? listFillers(index + 1, call.required, call) : [];
    return group.map((argument, position) => {
      const [isFirst, isLast] = [position === 0, position === group.length - 1];
      return {
        ...argument,
        opens: isFirst && isGathered(argument.slot),
        closes: isLast && isGathered(argument.slot),
        before: isFirst ? missingBefore.map((filler) => `${filler}, `).join('') : '',
        after: isLast ? missingAfter.map((filler) => `, ${filler}`).join('') : '',
      };
    });
  });
}

function listFillers(start: number, end: number, { parameters }: CallChange): string[] {
  const isObject = (index: number) => parameters.some(({ slot }) => slot.index === index && isGathered(slot));
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) =>
    isObject(start + offset) ? '{}' : 'undefined',
  );
}

function writeValue(argument: Argument): Piece[] {
  const { slot, value, name } = argument;
  if (slot.isSpread) return listInlined(argument) ?? ['...', value];
  if (slot.key === undefined || slot.key === name) return [value];
  return [`${/^[\w$]+$/.test(slot.key) ? slot.key : `'${slot.key}'`}: `, value];
}

/** The entries of an object that is spread, with the comments between them. */
function listInlined(argument: Argument | undefined): Span[] | undefined {
  const { slot, node, value } = argument ?? {};
  const last = node?.named.at(-1);
  if (!slot?.isSpread || node?.kind !== 'object' || !last || typeof value === 'string') return undefined;
  const hasLastComment = !/^[\s,]*\}$/.test(node.source.text.slice(last.end, node.end));
  return hasLastComment
    ? undefined
    : [{ start: node.start + 1 + node.text.slice(1).search(/\S/), end: last.end }];
}

/** What stands between two arguments: the comma, a comment on the first, space, and comments on the second. */
function splitGap(gap: string, isFirst: boolean): Record<'comma' | 'remark' | 'space' | 'lead', string> {
  const [, comma = '', remark = '', rest = ''] =
    (isFirst ? /^()([ \t]*\/\/.*)?([^]*)$/ : /^((?:\s|\/\*.*?\*\/)*,)?([ \t]*\/\/.*)?([^]*)$/).exec(gap) ??
    [];
  const lead = COMMENTS_BEFORE.exec(rest)?.[0] ?? '';
  return { comma, remark, space: rest.slice(0, rest.length - lead.length), lead };
}
