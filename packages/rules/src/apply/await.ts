// An `await` needs an async function, and whoever calls that function then gets a promise. Most such calls still compile.
import {
  isCall,
  isFunction,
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
  if (!listRewrittenOwners(placed).every(isAlwaysAwaited)) return 'unknown-callers';
  const owner = findSyncOwner(placed);
  if (!owner) return undefined;
  return placed.rule.makesAsync && isAlwaysAwaited(owner) ? undefined : 'unknown-callers';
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
  const declaration = parent?.kind === 'variable_declarator' ? parent : owner;
  const name = declaration.field('name');
  const isPublic =
    [declaration.parent, declaration.parent?.parent].some((node) => node?.kind === 'export_statement') ||
    (owner.kind === 'function_definition' && !owner.ancestors.some(isFunction));
  if (
    !name ||
    isPublic ||
    owner.kind === 'method_definition' ||
    wordsIn(markupOf(source)).includes(name.text)
  )
    return false;
  return listUses(name).every(
    (use) => !!use.parent && isCall(use.parent) && /^await/.test(use.parent.parent?.kind ?? ''),
  );
}
