import { distance } from 'fastest-levenshtein';
import { type Check, covers } from '#diagnose';
import type { Stored } from '../record/log';
import type { OpenFailure } from '../record/observation';

/** After this, a pass says little about what mended a failure. */
export const TIME_LIMIT_MS = 4 * 3_600_000;
const CHECKING = ['test', 'lint', 'typecheck', 'format'];
const MISUSE =
  /not found|unknown|unrecognized|invalid|no such|missing script|cannot find|not a \w+ command|did you mean|usage:|bad option|did not match/i;
const READING = /^(ls|cat|head|tail|grep|rg|find|cd|echo|which|stat|wc|sed|test)$/;

/** Whether a pass shows that what failed now works. Of a chain, the part that failed counts. */
export function ends(pass: Stored, checks: readonly Check[], failure: OpenFailure): boolean {
  if (pass.kind !== failure.kind || pass.at < failure.at || pass.at - failure.at > TIME_LIMIT_MS)
    return false;
  if (pass.kind === 'task') return pass.command === failure.problem.command;
  const blamed = failure.checks.filter(({ category }) => category === failure.problem.category);
  const needed = blamed.length > 0 ? blamed : failure.checks;
  return needed.length > 0 && needed.every((narrow) => checks.some((wide) => covers(wide, narrow)));
}

/**
 * Whether a pass is the failed command, typed right. The error itself must point at each word that differs, or
 * any narrower or laxer run of a check would count.
 */
export function corrects(
  pass: Stored,
  checks: readonly Check[],
  failure: OpenFailure,
  between: readonly Stored[],
): boolean {
  const { problem, said } = failure;
  const busy = between.filter(
    ({ kind, command = '' }) =>
      kind === 'edit' || (kind === 'command' && !READING.test(wordsOf(command)[0] ?? '')),
  );
  if (pass.kind !== 'command' || failure.kind !== 'command' || pass.session !== failure.session) return false;
  if (
    busy.length > 2 ||
    busy.some(({ kind }) => kind === 'edit') ||
    pass.at - failure.at > TIME_LIMIT_MS / 24
  )
    return false;
  if (
    checks[0]?.cwd !== failure.checks[0]?.cwd ||
    (CHECKING.includes(problem.category) && !MISUSE.test(problem.diagnostics[0]?.message.slice(0, 40) ?? ''))
  )
    return false;

  const [old, current] = [problem.command, pass.command ?? ''].map(wordsOf) as [string[], string[]];
  const removed = old.filter((word) => !current.includes(word));
  const added = current.filter((word) => !old.includes(word));
  const isNamed = (word: string) =>
    new RegExp(`(?<![\\w-])${word.replace(/^-+/, '').replace(/\W/g, '\\$&')}(?![\\w-])`).test(
      said.replace(/(?<![\w])-+/g, ' '),
    );
  if (READING.test(current[0] ?? '')) return false;
  if (removed.length === 0)
    return added.some((word) => word.startsWith('-') && said.includes(word)) && old[0] === current[0];
  if (removed.length > 1 || added.length > 1 || !MISUSE.test(said) || !removed.every(isNamed)) return false;
  const [from = '', to] = [...removed, ...added];
  if (to === undefined) return from.startsWith('-');
  const isNear = distance(from, to) <= (from.length > 3 ? 2 : 1) && !/^\W*\w\.\w+$/.test(from);
  return (
    isNear ||
    from.replace(/.*\//, '') === to.replace(/.*\//, '') ||
    (from.startsWith('-') && to.startsWith('-')) ||
    said.includes(` ${to}`)
  );
}

/** Of the command itself, without a `cd` before it or what shows its output. */
function wordsOf(command: string): string[] {
  return command
    .replace(/^\s*cd \S+ *&&/, '')
    .replace(/\s(\d?>|\|)[^]*/, '')
    .trim()
    .split(/\s+/);
}
