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

/** What stands between two arguments: a comment on the first, the comma, its comment to the line's end, space, and comments on the second. */
type Gap = Record<'tail' | 'comma' | 'remark' | 'space' | 'lead', string>;

/** The whole of `list`, which is a call's brackets with what is in them. */
export function writeArguments(list: SyntaxNode, given: Argument[], call: CallChange): Piece[] {
  const items = arrange(given, call);
  const nodes = list.named;
  const opening = splitGap(list.source.text.slice(list.start + 1, nodes[0]?.start ?? list.end - 1), true);
  const gaps = nodes.map(({ end }, index) =>
    splitGap(list.source.text.slice(end, nodes[index + 1]?.start ?? list.end - 1), false),
  );
  const isTall = opening.space.includes('\n');
  // One argument a line becomes one key a line, with the braces at the brackets.
  const isHugged =
    isTall &&
    call.required <= 1 &&
    items.length > 0 &&
    items.every(({ slot }) => slot.index === 0 && isGathered(slot));
  const padding = isTall ? undefined : readTallPadding(items.at(-1));
  // A comment that ends a line can go with its argument only if every argument ends a line.
  const doRemarksMove = gaps.every(({ space }) => space.includes('\n'));

  const pieces = items.flatMap((item, position): Piece[] => {
    const isLast = position === items.length - 1;
    const oldPosition = nodes.findIndex((node) => node === item.node);
    const [before, after] = [gaps[oldPosition - 1] ?? opening, gaps[oldPosition]];
    const gap = (isLast ? gaps.at(-1) : gaps[position]) ?? opening;
    const space = padding && isGathered(item.slot) && !item.closes ? padding.open : gap.space;
    return [
      item.before,
      item.opens && !isHugged ? `{${padding?.open ?? ' '}` : '',
      before.lead,
      ...writeValue(item),
      after?.tail ?? '',
      item.closes && !isHugged ? `${padding?.close ?? ' '}}` : '',
      `${item.after}${gap.comma}${(doRemarksMove ? after : gap)?.remark}${space}${isLast ? gap.lead : ''}`,
    ];
  });
  const fillers = items.length === 0 ? listFillers(0, call.required, call).join(', ') : '';
  return [isHugged ? '({' : '(', opening.remark, opening.space, fillers, ...pieces, isHugged ? '})' : ')'];
}

/** If the last argument is an object of many lines, the other keys get lines of their own in it. */
function readTallPadding(last: Item | undefined): { open: string; close: string } | undefined {
  const object = listInlined(last) && last?.node;
  const [entry] = object?.named ?? [];
  if (!object || !entry || entry.line === object.line) return undefined;
  const { text } = object.source;
  return { open: readLineBreak(text, entry.start), close: `,${readLineBreak(text, object.end - 1)}` };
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

function splitGap(gap: string, isOpening: boolean): Gap {
  const tail = isOpening ? '' : (/^(?:[ \t]*\/\*.*?\*\/)*/.exec(gap)?.[0] ?? '');
  const [, comma = '', remark = '', rest = ''] =
    /^(\s*,)?([ \t]*\/\/.*)?([^]*)$/.exec(gap.slice(tail.length)) ?? [];
  const lead = COMMENTS_BEFORE.exec(rest)?.[0] ?? '';
  return { tail, comma, remark, space: rest.slice(0, rest.length - lead.length), lead };
}
