import type { Step } from '../command/steps';

const STATUS = /\$\?|\$\{\?\}|\$\{?(?:PIPESTATUS|pipestatus)(?:\[\d\])?\}?/;

/**
 * Whether the work failed, where the command line itself prints that: `check; echo "exit $?"`, or
 * `check && echo ok || echo broken`. Success counts only when every hidden exit code is accounted for.
 */
export function echoedVerdict(steps: Step[], lines: string[]): boolean | undefined {
  const unaccounted = new Set(steps.filter(({ role, masked }) => role === 'work' && masked));
  const ending = lines.slice(-200).map((line) => line.trim());
  let accounted = false;
  for (const [index, step] of steps.entries()) {
    if (step.program !== 'echo') continue;
    const text = step.args.join(' ');
    const earlier = steps.slice(0, index).filter(({ program }) => program !== 'echo');
    const subject = /pipestatus/i.test(text) ? earlier.findLast(({ piped }) => !piped) : earlier.at(-1);
    if (subject?.role !== 'work') continue;
    const failed = STATUS.test(text) ? printedFailure(text, ending) : branchTaken(step, text, ending);
    if (failed) return true;
    if (failed === false && unaccounted.delete(subject)) accounted = true;
  }
  return accounted && unaccounted.size === 0 ? false : undefined;
}

function printedFailure(template: string, lines: string[]): boolean | undefined {
  const [before = '', after = ''] = template.split(STATUS);
  for (const line of lines.toReversed()) {
    if (!line.startsWith(before) || !line.endsWith(after)) continue;
    const code = line.slice(before.length, line.length - after.length);
    if (/^\d{1,3}$/.test(code)) return code !== '0';
  }
  return undefined;
}

function branchTaken({ before }: Step, text: string, lines: string[]): boolean | undefined {
  if (text === '' || /[$`\\]/.test(text) || (before !== '||' && before !== '&&')) return undefined;
  const printed = lines.includes(text.trim());
  return before === '||' ? printed : printed ? false : undefined;
}
