// Which checks run after an edit.
import { groupBy } from '#disk';
import type { ErrorSite } from '../errors/sites';
import { hasFailed, isStatic } from '../judge/result';
import type { Round } from '../round/round';
import { FORMAT_CHECK } from '../run/affected';
import type { KnownResult } from './checked-tree';
import type { Presumption } from './presume';

type Screen = { type: 'everything' } | { type: 'results'; results: KnownResult[] };

interface Request {
  addressed: readonly ErrorSite[];
  /** Each of those must be looked at, whatever that costs. */
  isThorough?: boolean;
}

/** While errors are known to be left: the cheapest check that was failing, on the projects concerned. */
export function chooseScreen({ results, concerned }: Presumption, request: Request, round: Round): Screen {
  const isCommand = ({ checks }: KnownResult) => checks.every((index) => round.checks[index]?.isCommand);
  const failed = results.filter(hasFailed);
  const hasNxFailed = failed.some(
    (result) => !result.task && !isCommand(result) && result.command !== FORMAT_CHECK,
  );
  if (hasNxFailed || failed.every(({ errors }) => errors.length === 0)) return { type: 'everything' };

  const unseen = new Set(request.addressed.map(({ id }) => id));
  const listIds = ({ errors, presumed = [] }: KnownResult) => [...errors, ...presumed].map(({ id }) => id);
  const isAddressed = (result: KnownResult) => listIds(result).some((id) => unseen.has(id));
  // Nx's check of the format runs only with all the others.
  const candidates = failed.filter((result) => concerned.has(result) && result.command !== FORMAT_CHECK);
  const checks = [...groupBy(candidates, ({ task, id }) => task?.target ?? id).values()].sort(compareWorth);

  const chosen: KnownResult[] = [];
  for (const check of checks) {
    if (!check.some(isAddressed) || (chosen.length > 0 && !request.isThorough)) continue;
    chosen.push(...check);
    for (const id of check.flatMap(listIds)) unseen.delete(id);
  }
  return { type: 'results', results: chosen };
}

/** One that reads the code comes before one that runs it, then one with errors left, then the quickest. */
function compareWorth(left: KnownResult[], right: KnownResult[]): number {
  const isRunning = (check: KnownResult[]) =>
    check.some(({ diagnosis }) => !diagnosis || !isStatic(diagnosis.category));
  const hasNoneLeft = (check: KnownResult[]) => check.every(({ errors }) => errors.length === 0);
  const addTimes = (check: KnownResult[]) => check.reduce((total, { durationMs }) => total + durationMs, 0);
  return (
    Number(isRunning(left)) - Number(isRunning(right)) ||
    Number(hasNoneLeft(left)) - Number(hasNoneLeft(right)) ||
    addTimes(left) - addTimes(right)
  );
}
