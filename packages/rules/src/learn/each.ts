// An example that does the same to each item of a list holds for lists of any length.
import { argumentsOf, elementsOf, isCall, roleOf, type Span, type SyntaxNode } from '#syntax';
import type { Rule } from '../rule';
import { listNewNames } from '../words';
import type { Example } from './examples';
import type { Abstraction, Hole } from './holes';
import { covers } from './spans';
import { writePattern, writeRule } from './write';

export function learnListRule(
  example: Example,
  abstraction: Abstraction,
  language: Rule['language'],
): Rule | undefined {
  const { old } = example;
  const [edited] = example.edited;
  const elements = isCall(old)
    ? argumentsOf(old)
    : elementsOf(roleOf(old) === 'array' ? old.children : [old], { isChain: true });
  const holesIn = (item: Span) => abstraction.before.filter((hole) => covers(item, hole));
  const items = elements.slice(elements.findLastIndex((item) => holesIn(item).length !== 1) + 1);
  const isChain = !isCall(old) && roleOf(old) !== 'array';
  if (!edited || items.length < 2 || (isChain && items.length < elements.length)) return undefined;

  const holes = items.map((item) => holesIn(item)[0] as Hole);
  const images = abstraction.after.filter((image) => holes.some(({ text }) => text === image.text));
  if (String(images.map(({ text }) => text)) !== String(holes.map(({ text }) => text))) return undefined;
  const results = images.map((image) => itemAround(image, edited, abstraction.after));
  const joins = new Set(
    results
      .slice(1)
      .map(({ start }, index) => edited.source.text.slice(results[index]?.end, start).replace(/\s+/g, ' ')),
  );
  const [join = ''] = joins;
  if (joins.size > 1 || /\w/.test(join)) return undefined;

  const renamed = (hole: Hole) => [{ ...hole, text: hole.text.replace(/.$/, 'E') }];
  const each = items.map((item, index) => ({
    role: roleOf(item),
    before: writePattern(old.source, item, renamed(holes[index] as Hole))
      .replace(/,(?=\s*[\]}])/, '')
      .replace(/\s+/g, ' '),
    after: writePattern(edited.source, results[index] as Span, renamed(images[index] as Hole)).replace(
      /\s+/g,
      ' ',
    ),
  }));
  const distinct = new Map(
    each.map((entry) => [`${entry.role} ${entry.before.replace(/["' ]/g, '')}`, entry]),
  );
  if (
    each.some(
      (entry) => distinct.get(`${entry.role} ${entry.before.replace(/["' ]/g, '')}`)?.after !== entry.after,
    )
  )
    return undefined;

  // Arguments of several kinds that all stay as they are, or that get names, each have their own meaning.
  const areAlike =
    each.some(({ before, after }) => before !== after) && each.flatMap(listNewNames).length === 0;
  if (isCall(old) && distinct.size > 1 && !areAlike) return undefined;

  const withList = (kept: Hole[], spans: Span[]): Hole[] => {
    const list = { start: (spans[0] as Span).start, end: (spans.at(-1) as Span).end, text: '$$$L' };
    return [...kept.filter((hole) => !covers(list, hole)), list].sort(
      (left, right) => left.start - right.start,
    );
  };
  const listed = {
    ...abstraction,
    before: withList(abstraction.before, items),
    after: withList(abstraction.after, results),
  };
  const rule = writeRule(example, listed, language);
  return rule && { ...rule, each: [...distinct.values()], join };
}

/** The largest node around a hole that holds no other. */
function itemAround(hole: Hole, root: SyntaxNode, elements: Hole[]): Span {
  const isAlone = (node: SyntaxNode) =>
    node !== root &&
    root.contains(node) &&
    elements.every((neighbour) => neighbour === hole || !covers(node, neighbour));
  return hole.node ? ([hole.node, ...hole.node.ancestors].findLast(isAlone) ?? hole) : hole;
}
