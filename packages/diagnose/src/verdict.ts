import { echoedVerdict } from './command/echoes';
import type { Call } from './command/launchers';
import { categoryOf, roleOf, runsScript } from './command/programs';
import type { Step } from './command/steps';
import { closingDistress, lastWords, likelyCauses } from './general/last-resort';
import type { Evidence } from './output/evidence';
import { isFrame } from './output/places';

export type Verdict = { failed: true } | { failed: false; note?: string } | { failed: null; note: string };

export interface Facts {
  exitCode: number | null;
  steps: Step[];
  lines: string[];
  /** How many lines there were before any was dropped as blank or redrawn. */
  printed: number;
  evidence: Evidence;
}

const FAILED: Verdict = { failed: true };
const PASSED: Verdict = { failed: false };
const unknown = (note: string): Verdict => ({ failed: null, note });
const SEEKS_ERRORS = /[Ee]rr|ERR|[Ff]ail|FAIL|[✖✗✕]|\bTS/;
/** A commit's subject can start with "fatal:" too. */
const GIT_COMPLAINT =
  /^\w+: (?:ambiguous|bad|not a|no such|path|unknown|invalid|unrecognized|your current|could not|cannot|unable|Needed|option)/i;

/** Believes the exit code as far as the command line lets it speak, and the output beyond that. */
export function judge(facts: Facts): Verdict {
  const { exitCode, steps, evidence } = facts;
  const work = steps.filter(({ role }) => role === 'work');
  const answer = exitCode ? answeredNo(facts) : undefined;
  if (exitCode && !answer) return FAILED;
  if (work.length === 0 && steps.length > 0) return complained(facts) ? FAILED : (answer ?? PASSED);

  const hidden = work.filter(({ masked }) => masked || exitCode === null);
  if (hidden.length > 0 || (exitCode === null && steps.length === 0)) return judgeHidden(facts, hidden);
  if (answer) return evidence.lastFailure >= 0 ? FAILED : answer;
  // A script can swallow an exit code too, but then the failure must be its last word.
  const swallowed =
    work.length === steps.filter(({ program }) => program !== 'cd').length && work.some(runsScript);
  return swallowed && evidence.lastFailure > evidence.lastSuccess ? FAILED : PASSED;
}

/** The verdict where a non-zero exit code may be a question's answer: `grep` found nothing, `diff` a difference. */
function answeredNo(facts: Facts): Verdict | undefined {
  const { exitCode, steps, lines, evidence } = facts;
  const speakers = steps.filter(({ masked }) => !masked);
  // `head` closing the pipe is no failure of the program that wrote to it.
  if (exitCode === 141 && steps.some(({ program }) => program === 'head')) return PASSED;
  const asker = speakers.findLast(
    ({ role, program, stderr }) =>
      (exitCode === (program === 'xargs' ? 123 : 1) && (role === 'search' || role === 'probe')) ||
      (role !== 'work' && stderr === '/dev/null' && (exitCode ?? 0) <= 2),
  );
  if (!asker || complained(facts) || steps.some(({ program, args }) => program === 'exit' && args[0] !== '0'))
    return undefined;
  const rivals = speakers.filter(({ role }) => role === 'work');
  const askedFirst = rivals.every((rival) => steps.indexOf(rival) > steps.indexOf(asker));
  if (rivals.length === 0 || (askedFirst && lines.length === 0) || (!askedFirst && evidence.lastSuccess >= 0))
    return { failed: false, note: `${asker.program} answered no with exit code ${exitCode}` };
  return askedFirst
    ? undefined
    : unknown(`exit code ${exitCode} may be from ${asker.program} or from ${rivals[0]?.program}`);
}

/** Whether a utility itself complained, as opposed to showing a text that holds errors. */
function complained({ steps, lines, evidence }: Facts): boolean {
  const unexpected = steps.filter(({ expected, masked }) => !(expected && masked));
  const [first = ''] = lines;
  if (
    unexpected.some(({ path, role }) => role !== 'work' && first.startsWith(`${path}: `)) &&
    !/warning|binary|denied|a directory/i.test(first)
  )
    return true;
  return evidence.findings.some(({ weight, at, category }) => {
    const line = lines[at] ?? '';
    return (
      weight === 'error' &&
      unexpected.some(({ program, path, masked }) =>
        program === 'git'
          ? category === 'git' && masked && at === 0 && GIT_COMPLAINT.test(line)
          : path !== '' &&
            category === 'shell' &&
            (line.startsWith(`${path}: `) || line.includes(`: ${path}: `) || line.includes(`:${path}:`)),
      )
    );
  });
}

function judgeHidden(facts: Facts, hidden: Step[]): Verdict {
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
function judgeRemarks(step: Step, { lines, evidence }: Facts): Verdict | undefined {
  const category = categoryOf(step);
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
  if (head && printed >= lineLimit(head))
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
