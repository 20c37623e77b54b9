import type { Step } from '../command/steps';
import type { Evidence } from '../output/evidence';

const NONE_ALLOWED = /(?:^| )--(?:deny-warnings|error-on-warnings|fail-on-warnings|warnings)(?: |$)/;
const LIMIT = /(?:^| )--max-?[wW]arnings[= ](\d+)/;
const OVER_LIMIT =
  /^(?:ESLint found too many warnings|Exceeded maximum number of warnings|Some warnings were)/;

/** Whether warnings fail the check. Beside an error ESLint does not say so, and only its flags tell. */
export function doWarningsFail(steps: Step[], { findings, dropped }: Evidence): boolean {
  if (findings.some(({ weight, message }) => weight === 'outcome' && OVER_LIMIT.test(message))) return true;
  const count = findings.filter(({ weight }) => weight === 'warning').length + (dropped.warning ?? 0);
  return steps.some((step) => count > findWarningLimit(step));
}

/** How many warnings a step allows. */
export function findWarningLimit({ args }: Step): number {
  const flags = args.join(' ');
  return NONE_ALLOWED.test(flags) ? 0 : Number(LIMIT.exec(flags)?.[1] ?? Infinity);
}
