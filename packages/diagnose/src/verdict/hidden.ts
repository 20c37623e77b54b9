import type { Call } from '../command/launchers';
import { categoryOf, roleOf } from '../command/programs';
import type { Step } from '../command/steps';
import { closingDistress, lastWords, likelyCauses } from '../general/last-resort';
import { isFrame } from '../output/places';
import { echoedVerdict } from './echoes';
import { type Facts, FAILED, PASSED, unknown, type Verdict } from './verdict';

const CONTENT =
  /\b(?:pass(?:ed)?|success\w*|done|clean|ok|unchanged|(?:re)?formatted|fixed|check(?:ed|ing)?|rated at 10|finished|(?:no|0) (?:\w+ )?(?:issues?|offenses|errors?|problems?|warnings?))\b|[✓✔✨]/i;
const SEEKS_ERRORS = /[Ee]rr|ERR|[Ff]ail|FAIL|[✖✗✕]|\bTS/;

/** The verdict on steps whose exit code was lost to a pipe, a `;` or a `||`. */
export function judgeHidden(facts: Facts, hidden: Step[]): Verdict {
  const { steps, lines, evidence, exitCode } = facts;
  const { lastFailure, lastLogged, lastSuccess, findings, tests } = evidence;
  const echoed = echoedVerdict(steps, lines);
  if (echoed !== undefined) return echoed ? FAILED : PASSED;

  const alone = steps.filter(({ role }) => role === 'work').length === 1;
  // What a suite printed on its way to passing is its own business.
  const suitePassed =
    alone &&
    tests?.failed === 0 &&
    lastSuccess > lastFailure &&
    hidden.every((step) => categoryOf(step) === 'test') &&
    !findings.some(
      ({ weight, category }) => weight === 'outcome' || (weight === 'error' && category === 'test'),
    );
  if (lastFailure >= 0 && !suitePassed) return FAILED;

  const ownEnd = lines.length - steps.filter(({ program }) => program === 'echo').length;
  const succeeded = lastSuccess >= 0 && lastSuccess < ownEnd;
  const logged = findings.some(({ weight }) => weight === 'logged' || (weight === 'handled' && !succeeded));
  if (logged) {
    const after = lines.slice(lastLogged + 1, ownEnd).filter((line) => /^\S/.test(line) && !isFrame(line));
    const checking = hidden.some((step) => categoryOf(step) !== undefined);
    return checking || !alone || after.length <= 2
      ? FAILED
      : unknown('an error was printed, but the program went on and its exit code is hidden');
  }
  for (const step of hidden) {
    const verdict =
      (succeeded ? undefined : judgeRemarks(step, facts)) ?? judgeBlindSpot(step, facts, succeeded);
    if (verdict) return verdict;
  }
  return exitCode === null && !succeeded
    ? unknown('there is no exit code, and the output has no verdict')
    : PASSED;
}

/** No rule knew an error, and none a success. What was said may still tell. */
function judgeRemarks(step: Step, { steps, lines, evidence }: Facts): Verdict | undefined {
  const category = categoryOf(step);
  // Git quotes commit messages, and what a later program shows is not this one's remark.
  const later = steps
    .slice(steps.indexOf(step) + 1)
    .filter(({ piped, program }) => !piped && !/^(?:echo|true|cd)$/.test(program));
  if (
    category === 'git' ||
    later.some(({ role, args }) => role !== 'work' && !args.includes(step.stdout ?? ''))
  )
    return undefined;
  const { findings } = evidence;
  // A checker that is content names no place in the code.
  const checker = category === 'lint' || category === 'typecheck' || category === 'format';
  if (checker && !findings.some(({ weight }) => weight === 'warning')) {
    if (likelyCauses(lines, new Set()).some(({ line }) => line !== undefined)) return FAILED;
    const lists = step.args.some((word) => /^(?:-l|--list-different)$/.test(word));
    if (lists && !step.args.some((word) => /^(?:-w|--write)$/.test(word)) && /\.\w+$/.test(lines[0] ?? ''))
      return FAILED;
  }
  const distress = closingDistress(lines);
  const said = lastWords(lines.filter((line) => !line.startsWith('> ')));
  const isWhole = step.filters.every(({ program }) => /^(?:tail|head|cat|tee)$/.test(program));
  const isQuietChecker =
    checker &&
    isWhole &&
    !step.args.includes('--write') &&
    steps.every((one) => one === step || one.piped || one.program === 'cd');
  if (distress === undefined && isQuietChecker && said && findings.length === 0 && !CONTENT.test(said))
    return unknown(
      `${step.program} said something that is not known to mean success, and its exit code is hidden`,
    );
  if (distress === undefined) return undefined;
  return category !== undefined || distress.startsWith(`${step.program}: `)
    ? FAILED
    : unknown(`the last words of ${step.program} sound like a failure, and its exit code is hidden`);
}

/** No error is in sight. That is a pass only if an error would have been. */
function judgeBlindSpot(
  step: Step,
  { steps, lines, printed }: Facts,
  succeeded: boolean,
): Verdict | undefined {
  const { program, filters, stdout } = step;
  const search = filters.find((filter) => roleOf(filter) === 'search');
  const inverted = search?.args.some((word) => /^-[a-zA-Z]*v/.test(word));
  const seeksErrors =
    search !== undefined && !inverted && search.args.some((word) => SEEKS_ERRORS.test(word));
  const counted = filters.some(
    ({ program, args }) =>
      program === 'wc' || (program === search?.program && args.some((word) => /^-[a-zA-Z]*c/.test(word))),
  );
  if (seeksErrors && counted) return lines.some((line) => /^\s*[1-9]\d*$/.test(line)) ? FAILED : undefined;

  const head = filters.find((filter) => filter.program === 'head');
  const glance = /^(?:curl|wget)$/.test(program) || (/^-[ec]$/.test(step.args[0] ?? '') && !categoryOf(step));
  if (head && !glance && printed >= lineLimit(head))
    return unknown(`head cut the output of ${program} before its verdict`);
  if (succeeded) return undefined;
  if (step.after === '&') return unknown(`${program} runs in the background`);
  if (stdout !== undefined && !steps.some(({ args }) => args.includes(stdout)))
    return unknown(`both the output and the exit code of ${program} are hidden`);
  if (counted || (search && !inverted && !seeksErrors))
    return unknown(`${search?.program ?? 'wc'} hides the verdict of ${program}`);
  const tail = filters.find((filter) => filter.program === 'tail');
  if (!tail || printed < lineLimit(tail)) return undefined;
  // These end on a verdict (a content checker may say nothing), so it must be above the cut.
  const category = categoryOf(step);
  const checker = (category === 'lint' || category === 'typecheck') && lastWords(lines) !== '';
  const concludes = checker || category === 'test' || program === 'nx';
  const midError = lines.slice(-8).some((line) => isFrame(line.trim()) || /^\W*\^/.test(line));
  return concludes || midError ? unknown(`tail cut off the verdict of ${program}`) : undefined;
}

function lineLimit({ args }: Call): number {
  if (args.some((word) => word.startsWith('-c'))) return 1;
  return Number(/\d+/.exec(args.join(' '))?.[0] ?? 10);
}
