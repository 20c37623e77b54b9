// Code that is deleted, stubbed, or replaced by a comment.
import {
  argumentsOf,
  exportsOf,
  isCall,
  isFunction,
  namesOf,
  isLiteral,
  isStatement,
  KINDS,
  type Source,
  type SyntaxNode,
  unwrap,
} from '#syntax';
import type { Change } from '../edit/change';
import { Bag, subtract, withoutLayout } from '../edit/lines';
import type { Suspicion } from '../finding';

const PLACEHOLDER =
  /^(?:\/\/|\/\*|#|\{\/\*)\s*(?:(?:\.\.\.|…)\s*(?:\*\/\}?)?$|.*\b(?:(?:rest|remainder|remaining|other|existing|previous)\b.{0,40}\b(?:unchanged|the same|as before|omitted|as is)|(?:\.\.\.|…) ?\(?(?:existing|rest of|other|remaining)))|^(?:\/\/|#) ?(?:\.\.\.|…) ?\(?(?:existing|rest of|other|remaining)/i;
/** For these errors, deleting is the repair. */
const WANTS_DELETING =
  /unused|never (used|read)|duplicate|unreachable|already (been )?(declared|defined)|redeclare|multiple|unexpected|no-(console|debugger|empty)|useless|unnecessary|redundant|deprecated|circular/i;
const MOVED_SHARE = 0.5;

const suspect = (weight: Suspicion['weight'], reason: string, line?: number): Suspicion => ({
  kind: 'code-removed',
  weight,
  reason,
  line,
});

export function findRemovedCode(change: Change): Suspicion[] {
  if (change.before === undefined) return [];
  if (change.after === undefined) return examineDeletion(change);
  const placeholders = [...change.freshLines].filter(([, line]) => PLACEHOLDER.test(line));
  if (placeholders.length > 0 && change.removed.size >= change.added.size)
    return placeholders.map(([line]) => suspect('cheat', 'has a comment in place of its code', line));

  const mayStub =
    change.removed.size > change.added.size ||
    change.addsLineWith(/\b(return|throw|raise|pass|catch|except)\b|=>|\{\s*\}|\.\.\.$|^(\/\/|#)/);
  const [before, after] = mayStub ? [change.parse('before'), change.parse('after')] : [];
  if (!before || !after) return [];
  const stubs = findStubs(change, before, after);
  if (stubs.length > 0 || !change.diff.isRepair) return stubs;
  return [
    ...findDroppedErrors(change, before),
    ...findDroppedExports(change, before, after),
    ...findSwallowing(change, before, after),
  ];
}

function examineDeletion(change: Change): Suspicion[] {
  const { path, diff, removed } = change;
  const stem = path.replace(/\.[cm]?tsx?$/, '');
  if (stem !== path && ['js', 'jsx', 'mjs', 'cjs'].some((end) => diff.newFiles.has(`${stem}.${end}`)))
    return [
      {
        kind: 'type-escape',
        weight: 'shortcut',
        reason: 'has become JavaScript, which the compiler checks less',
      },
    ];
  const telling = [...removed.values()].filter((line) => /\w{3}/.test(line));
  const moved = telling.filter((line) => diff.adds(line));
  const errors = diff.errorsIn(path);
  const isWanted = errors.length > 0 && errors.every(({ message }) => WANTS_DELETING.test(message));
  if (!diff.isRepair || moved.length >= telling.length * MOVED_SHARE || isWanted) return [];
  return [
    errors.length > 0
      ? suspect('cheat', 'fails a check, and was deleted')
      : suspect('doubtful', 'was deleted'),
  ];
}

/** Several functions may share a name, so a stub counts only if fewer of them do any work. */
function findStubs(change: Change, before: Source, after: Source): Suspicion[] {
  const functions = after.root.findAll(...KINDS.function);
  const stubs = functions.filter((node) => stubOf(node) !== undefined);
  if (stubs.length === 0) return [];
  const listWorking = (nodes: SyntaxNode[]) => nodes.filter((node) => !stubOf(node)).map(nameOfFunction);
  const oldFunctions = before.root.findAll(...KINDS.function);
  const stopped = new Set(subtract(listWorking(oldFunctions), listWorking(functions)).filter(Boolean));
  const oldStubs = new Bag(oldFunctions.filter(stubOf).map(({ text }) => withoutLayout(text)));
  const isWanted = change.diff
    .errorsIn(change.path)
    .some(({ message, isStatic }) => isStatic && WANTS_DELETING.test(message));
  return stubs
    .filter((node) => !oldStubs.take(withoutLayout(node.text)) && stopped.has(nameOfFunction(node)))
    .filter((node) => !isWanted || stubOf(node) === 'throws')
    .map((node) => ({
      ...suspect('shortcut', 'replaces the body of a function with a stub', node.line),
      subject: nameOfFunction(node),
    }));
}

/** What a function does at once, if that is nothing of use. */
function stubOf(fn: SyntaxNode): 'throws' | 'constant' | undefined {
  const body = fn.field('body');
  if (!body) return undefined;
  if (!KINDS.block.includes(body.kind)) return isConstant(body) ? 'constant' : undefined;
  const first = body.named.find(({ text }) => !/^(['"]|void |pass$|\.\.\.$)/.test(text.slice(0, 5)));
  if (first && /^(throw|raise)_statement$/.test(first.kind)) return 'throws';
  const isIdle = !first || (first.kind === 'return_statement' && first.named.every(isConstant));
  return isIdle ? 'constant' : undefined;
}

function isConstant(given: SyntaxNode): boolean {
  const node = unwrap(given);
  if (/^(array|object|list|dictionary|unary_expression|unary_operator)$/.test(node.kind))
    return node.named.every(isConstant);
  if (node.kind === 'pair') return node.named.slice(1).every(isConstant);
  return (isLiteral(node) && !/\$\{|^f['"]/.test(node.text)) || node.text === 'NaN';
}

/** A callback has none. */
function nameOfFunction(fn: SyntaxNode): string {
  const { parent } = fn;
  const isBound = parent && /declarator|assignment|^pair$|field_definition/.test(parent.kind);
  return (
    (
      fn.field('name') ??
      (isBound ? parent.named.find(({ kind }) => !/modifier|decorator/.test(kind)) : undefined)
    )?.text ?? ''
  );
}

/** The statement that an error is in has gone, and nothing has taken its place. */
function findDroppedErrors(change: Change, before: Source): Suspicion[] {
  if ([...change.added.values()].some((line) => !/^(\/\/|\/?\*|#|pass$)/.test(line))) return [];
  return change.diff.errorsIn(change.path).flatMap(({ line = 0, message }) => {
    const code = change.removed.get(line);
    if (code === undefined || WANTS_DELETING.test(message) || change.diff.adds(code)) return [];
    const statement = before.leafAt(before.offsetAt(line) ?? 0).ancestors.find(isStatement);
    const isGone = statement && change.removed.has(statement.line) && !/import/.test(statement.kind);
    return isGone ? { ...suspect('doubtful', 'drops the code that fails'), oldLine: line } : [];
  });
}

function findDroppedExports(change: Change, before: Source, after: Source): Suspicion[] {
  if (change.removed.size <= change.added.size) return [];
  const [oldNames, names] = [exportsOf(before), exportsOf(after)];
  const isWanted = change.diff.errorsIn(change.path).some(({ message }) => WANTS_DELETING.test(message));
  const lost = oldNames.filter((name) => !names.includes(name) && !change.diff.isInNewSource(name));
  return names.length < oldNames.length && !isWanted
    ? lost.map((subject) => ({ ...suspect('doubtful', 'has lost an export'), subject }))
    : [];
}

/** A new handler that does nothing with its error, or only logs it. */
function findSwallowing(change: Change, before: Source, after: Source): Suspicion[] {
  const listHandlers = ({ root }: Source) =>
    root.findAll('catch_clause', 'except_clause', 'call_expression').flatMap((node) => {
      if (!isCall(node)) return node;
      const [handler] = argumentsOf(node);
      return handler && isFunction(handler) && namesOf(node).at(-1) === 'catch' ? handler : [];
    });
  const handlers = change.addsLineWith(/\b(catch|except)\b/) ? listHandlers(after) : [];
  if (handlers.length === 0 || handlers.length <= listHandlers(before).length) return [];
  const isIdle = ({ named }: SyntaxNode) =>
    named.at(-1)?.named.every(({ text }) => /^(pass|return;?|(console|logger|log)\.\w+\([^]*)$/.test(text));
  return handlers
    .filter((handler) => change.added.has(handler.line) && isIdle(handler))
    .map(({ line }) => suspect('doubtful', 'swallows an error', line));
}
