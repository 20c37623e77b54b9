// Names that are taken straight from a call that loads a module, as in `const { sum } = await import('money')`.
import { argumentsOf, calleeOf, isCall, stringOf, type SyntaxNode, unwrap } from '#syntax';
import { findAccess, findPatternDeclarator } from './nodes';

const LOADER = /^(import|require|(jest|vi)\.(require|import)Actual)$/;

interface Load {
  specifier: SyntaxNode;
  /** The entries of the pattern that takes the module apart, or else the one name that is read from it. */
  entries: SyntaxNode[];
  /** The load with the types that are written for it. */
  whole: SyntaxNode;
}

export function findLoad(name: SyntaxNode): Load | undefined {
  const access = findAccess(name);
  if (access !== name) return toLoad(access.named[0], [name], access);
  const declarator = findPatternDeclarator(name);
  const entries = declarator?.field('name')?.named ?? [];
  const isKey = entries.some(({ start }) => start === name.start);
  return declarator && isKey ? toLoad(declarator.field('value'), entries, declarator) : undefined;
}

function toLoad(value: SyntaxNode | undefined, entries: SyntaxNode[], whole: SyntaxNode): Load | undefined {
  const call = value && unwrap(value);
  const loader = call && isCall(call) ? calleeOf(call)?.text.replace(/^await\s+/, '') : undefined;
  if (!call || !LOADER.test(loader ?? '')) return undefined;
  // What `import()` gives is a promise, until it is awaited.
  if (loader?.includes('import') && !/^[(\s]*await\b/.test(value.text)) return undefined;
  const [specifier] = argumentsOf(call);
  return specifier && stringOf(specifier) !== undefined ? { specifier, entries, whole } : undefined;
}
