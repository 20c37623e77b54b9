import { runsScript } from '../command/programs';
import { judgeHidden } from './hidden';
import { type Facts, FAILED, PASSED, unknown, type Verdict } from './verdict';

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
  return swallowed && endsInFailure(facts) ? FAILED : PASSED;
}

function endsInFailure({ lines, evidence: { findings, lastFailure, lastSuccess } }: Facts): boolean {
  if (lastFailure <= lastSuccess) return false;
  return (
    lastFailure === lines.length - 1 ||
    findings.some(({ weight, at }) => weight === 'outcome' && at > lastSuccess)
  );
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
