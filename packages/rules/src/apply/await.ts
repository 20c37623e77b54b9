// An `await` needs an async function, and whoever calls that function then gets a promise. Most such calls still compile.
import {
  isCall,
  isFunction,
  isMember,
  isSequence,
  KINDS,
  listUses,
  markupOf,
  namesOf,
  type Rewrite,
  type SyntaxNode,
} from '#syntax';
import { wordsIn } from '../words';
import type { Doubt } from './doubt';
import type { Placed } from './write';

/** They wait for what their callback returns. */
const TEST_CALLS = /^(it|test|(before|after)(Each|All)?)$/;

export function doubtAwait(placed: Placed): Doubt | undefined {
  const { rule, match } = placed;
  // An error at the start of `load().id` does not say which of the two to await.
  const isMemberOfCall =
    isMember(match.node) && match.node.findAll(...KINDS.call).some(({ start }) => start === match.start);
  if (rule.inside && rule.after.startsWith('await ') && isMemberOfCall) return 'no-fit';
  if (!listRewrittenOwners(placed).every(isAlwaysAwaited)) return 'unknown-callers';
  const owner = findSyncOwner(placed);
  if (!owner) return undefined;
  return rule.makesAsync && isAlwaysAwaited(owner) ? undefined : 'unknown-callers';
}

export function makeAsync(placed: Placed): Rewrite[] {
  const owner = placed.rule.makesAsync ? findSyncOwner(placed) : undefined;
  const head = owner?.children.find(({ kind }) => !/modifier|decorator|^static$/.test(kind));
  if (!owner || !head) return [];
  const annotation = owner.field('return_type');
  const type = annotation?.kind === 'type_annotation' ? annotation.named[0] : undefined;
  const span = type && { start: type.start, end: type.end };
  return [
    { start: head.start, end: head.start, pieces: ['async '] },
    ...(span ? [{ ...span, pieces: ['Promise<', span, '>'] }] : []),
  ];
}

export function isAsync(owner: SyntaxNode): boolean {
  return owner.children.some(({ kind }) => kind === 'async');
}

/** The functions that a rule makes async by its own patterns. */
function listRewrittenOwners({ rule, match: { node } }: Placed): SyntaxNode[] {
  const countAsync = (pattern: string) => wordsIn(pattern).filter((word) => word === 'async').length;
  if (countAsync(rule.after) <= countAsync(rule.before)) return [];
  const [owner] = [...node.findAll(...KINDS.function), ...node.ancestors.filter(isFunction)];
  return owner && !isAsync(owner) ? [owner] : [];
}

function findSyncOwner({ rule, match }: Placed): SyntaxNode | undefined {
  const [oldWords, newWords] = [wordsIn(rule.before), wordsIn(rule.after)];
  const awaits = newWords.includes('await') && !oldWords.includes('await') && !newWords.includes('async');
  const owner = awaits || rule.makesAsync ? match.node.ancestors.find(isFunction) : undefined;
  return owner && !isAsync(owner) ? owner : undefined;
}

/** Only the callers in its own file can be followed, so no method or export qualifies. */
function isAlwaysAwaited(owner: SyntaxNode): boolean {
  const { parent, source } = owner;
  const call = parent?.kind === 'arguments' ? parent.parent : undefined;
  if (call) return TEST_CALLS.test(namesOf(call)[0] ?? '');
  const declaration = parent?.kind === 'variable_declarator' ? parent.parent : owner;
  const name = (declaration === owner ? owner : parent)?.field('name');
  const holder = declaration?.parent;
  const isLocal =
    owner.kind === 'function_definition'
      ? !!holder?.parent && isFunction(holder.parent)
      : !!declaration?.kind.endsWith('_declaration') && !!holder && isSequence(holder);
  if (!name || !isLocal || wordsIn(markupOf(source)).includes(name.text)) return false;
  return listUses(name).every(
    (use) => !!use.parent && isCall(use.parent) && /^await/.test(use.parent.parent?.kind ?? ''),
  );
}
