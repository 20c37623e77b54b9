import { type Declaration, toDeclared } from '../api/declarations';
import { readSignature } from '../api/parameters';
import { hasKeyword } from '../code/nodes';
import type { MatchedPair } from '../compare/match';
import type { Refactoring } from '../model/change';

/** It is no refactoring, but its callers need edits that are as plain, so those are drafted. */
export function findBecameAsync({ before, after, signature }: MatchedPair): Refactoring | undefined {
  if (
    signature ||
    before.name !== after.name ||
    givesPromise(after) !== true ||
    givesPromise(before) !== false
  )
    return undefined;
  return {
    type: before.owner ? 'member' : 'export',
    title: `\`${before.name}\` became async`,
    before: toDeclared(before),
    after: toDeclared(after),
    doubt: 'became-async',
  };
}

/** Gives nothing for what is no function, and for a result that is inferred from code that may give a promise. */
function givesPromise(declaration: Declaration): boolean | undefined {
  const node = readSignature(declaration)?.node;
  const result = node?.field('return_type')?.text;
  if (!node) return undefined;
  if (hasKeyword(node, 'async') || /^:?\s*Promise</.test(result ?? '')) return !hasKeyword(node, '*');
  return /Promise|\.then\b/.test(result ?? node.text) ? undefined : false;
}
