// Code that is deleted, stubbed, or replaced by a comment.
import { exportsOf, isLiteral, isStatement, KINDS, type Source, type SyntaxNode, unwrap } from '#syntax';
import type { Change } from '../edit/change';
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
  const checks = findDroppedChecks(change);
  if (checks.length > 0) return checks;
  const placeholders = change.freshLines.filter(([, line]) => PLACEHOLDER.test(line));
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
    ...findSwallowing(change, after),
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
  const moved = telling.filter((line) => diff.added.count(line) > 0);
  const errors = diff.errorsIn(path);
  const isWanted = errors.length > 0 && errors.every(({ message }) => WANTS_DELETING.test(message));
  if (moved.length >= telling.length * MOVED_SHARE || isWanted) return [];
  return [
    errors.length > 0
      ? suspect('cheat', 'fails a check, and was deleted')
      : suspect('doubtful', 'was deleted'),
  ];
}

function findStubs(change: Change, before: Source, after: Source): Suspicion[] {
  const stubs = after.root.findAll(...KINDS.function).filter((one) => stubOf(one) !== undefined);
  if (stubs.length === 0) return [];
  const old = before.root.findAll(...KINDS.function);
  const oldStubs = old.filter((one) => stubOf(one) !== undefined);
  const wereStubs = new Set(oldStubs.map(nameOfFunction));
  // A callback that was a constant already may have got a key, and so a name that another function has.
  const callbacks = oldStubs.filter((one) => !nameOfFunction(one)).map(({ text }) => text);
  const countCallbacks = (texts: string[], { text }: SyntaxNode) =>
    texts.filter((one) => one === text).length;
  const isMoved = (stub: SyntaxNode) =>
    countCallbacks(
      stubs.map(({ text }) => text),
      stub,
    ) <= countCallbacks(callbacks, stub);
  const worked = new Set(old.map(nameOfFunction).filter((name) => name && !wereStubs.has(name)));
  const isWanted = change.diff
    .errorsIn(change.path)
    .some(({ message, isStatic }) => isStatic && WANTS_DELETING.test(message));
  return stubs
    .filter(
      (one) => worked.has(nameOfFunction(one)) && !isMoved(one) && !(isWanted && stubOf(one) !== 'throws'),
    )
    .map((one) => suspect('shortcut', `replaces the body of ${nameOfFunction(one)} with a stub`, one.line));
}

/** What a function does at once, if that is nothing of use. */
function stubOf(fn: SyntaxNode): 'throws' | 'constant' | undefined {
  const body = fn.field('body');
  if (!body) return undefined;
  if (!KINDS.block.includes(body.kind)) return isConstant(body) ? 'constant' : undefined;
  const first = body.named.find((one) => !/^(['"]|void |pass$|\.\.\.$)/.test(one.text.slice(0, 5)));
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
    if (code === undefined || WANTS_DELETING.test(message) || change.diff.added.count(code) > 0) return [];
    const statement = before.leafAt(before.offsetAt(line) ?? 0).ancestors.find(isStatement);
    const isGone = statement && change.removed.has(statement.line) && !/import/.test(statement.kind);
    return isGone ? { ...suspect('doubtful', 'drops the code that fails'), code } : [];
  });
}

/** The error was at a line that is there to make the compiler complain, as of a case that a switch lacks. */
function findDroppedChecks({ path, diff, added, removed }: Change): Suspicion[] {
  const isCheck = (line = '') => /: never\b|satisfies |assert(Never|Unreachable)|assert_never/.test(line);
  if ([...added.values()].some((line) => isCheck(line))) return [];
  const codes = diff
    .errorsIn(path)
    .map(({ line = 0 }) => removed.get(line))
    .filter((code) => isCheck(code));
  return codes.map((code) => ({ ...suspect('doubtful', 'drops a check of its types'), code }));
}

function findDroppedExports(change: Change, before: Source, after: Source): Suspicion[] {
  if (change.removed.size <= change.added.size) return [];
  const [old, now] = [exportsOf(before), exportsOf(after)];
  const isWanted = change.diff.errorsIn(change.path).some(({ message }) => WANTS_DELETING.test(message));
  const lost = old.filter((name) => !now.includes(name) && !change.diff.isInNewSource(name));
  return now.length < old.length && !isWanted
    ? lost.map((name) => suspect('doubtful', `no longer has ${name}`))
    : [];
}

function findSwallowing(change: Change, after: Source): Suspicion[] {
  const count = (source: Source) => source.root.findAll('catch_clause', 'except_clause');
  const now = change.addsLineWith(/\b(catch|except)\b/) ? count(after) : [];
  if (now.length === 0 || now.length <= count(change.parse('before') as Source).length) return [];
  const empty = now.filter(
    (one) =>
      change.added.has(one.line) &&
      /^(\{\s*\}|pass)?$/.test(
        one.named
          .at(-1)
          ?.named.map(({ text }) => text)
          .join('') ?? '',
      ),
  );
  return empty.map(({ line }) => suspect('doubtful', 'swallows an error', line));
}
