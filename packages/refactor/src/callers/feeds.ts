// A caller may have been updated without a touch to its call, as `const [a, b] = range` becomes `const [b, a] = range`.
import { findBinding, isCall, keyOf, type Source, type SyntaxNode } from '#syntax';
import type { Rename } from '../code/renames';
import { matchWord } from '../code/words';

const MOST_FOLLOWED = 30;

/** Whether the branch has changed a declaration in the file that a call's arguments depend on. */
export function hasChangedFeed(call: SyntaxNode, base: Source, renames: readonly Rename[]): boolean {
  const normalise = (code: string) =>
    keyOf(renames.reduce((text, { from, to }) => text.replace(matchWord(to, 'g'), () => from), code));
  const oldCode = normalise(base.text);
  const feeds = new Set(listFeeds(call.field('arguments')));
  for (const feed of feeds) {
    if (!oldCode.includes(normalise(feed.text))) return true;
    if (feeds.size < MOST_FOLLOWED) for (const further of listFeeds(feed)) feeds.add(further);
  }
  return false;
}

/** The declarations of the variables in some code. A callback's parameters come from what it is called on. */
function listFeeds(code: SyntaxNode | undefined): SyntaxNode[] {
  return (code?.findAll('identifier') ?? []).flatMap((name) => {
    const declaration = findBinding(name.text, name)?.ancestors.find(
      ({ kind }) => !/_(pattern|parameter)$/.test(kind),
    );
    if (declaration?.kind === 'variable_declarator') return declaration;
    if (declaration?.kind === 'for_in_statement')
      return ['left', 'right'].flatMap((side) => declaration.field(side) ?? []);
    const taker = declaration?.kind === 'formal_parameters' ? declaration.parent?.parent?.parent : undefined;
    const callee = taker && isCall(taker) ? taker.named.slice(0, 1) : [];
    return declaration?.kind === 'formal_parameters' ? [declaration, ...callee] : [];
  });
}
