// The one shape in which every check is reported.
import type { TaskOutcome } from '#core';
import type { Category, Diagnosis } from '#diagnose';
import type { ErrorSite } from '../errors/sites';
import type { Task } from '../nx/refs';

const STATIC: Category[] = ['typecheck', 'lint', 'format', 'build'];
const MOST_TOLD = 6;
const KEPT_OF_OUTPUT = 8000;

/** What one Nx task, or one command, gave. */
export interface CheckResult {
  /** The same for this task or command on every tree. */
  id: string;
  /** The checks of its round that need it, by their index. */
  checks: number[];
  /** As a person would type it. */
  command: string;
  /** Absent for a command, and for a failure of Nx itself. */
  task?: Task;
  cwd: string;
  /** A task that is blocked did not run, as a task that it depends on failed. */
  status: 'passed' | 'failed' | 'blocked';
  blockedBy?: Task[];
  /** `null` if it timed out, was killed or did not run. */
  exitCode: number | null;
  durationMs: number;
  cached?: boolean;
  /** Scrubbed. */
  output: string;
  /** Absent if nothing ran. */
  diagnosis?: Diagnosis;
  /** Scrubbed, and short enough for a prompt. */
  digest: string;
  /** A result that failed has at least one, and any other has none. */
  errors: ErrorSite[];
  /** The errors that are left alone, as the base has them too. */
  old?: ErrorSite[];
  /** It has failed in this way twice on this tree. */
  isRepeated?: boolean;
  /** What a command hands on. */
  outcome?: TaskOutcome;
}

export function hasPassed({ status }: CheckResult): boolean {
  return status === 'passed';
}

export function hasFailed({ status }: CheckResult): boolean {
  return status === 'failed';
}

export function isBlocked({ status }: CheckResult): boolean {
  return status === 'blocked';
}

/** Those that failed, and then those that are blocked. */
export function listUnpassed(results: readonly CheckResult[]): CheckResult[] {
  return [...results.filter(hasFailed), ...results.filter(isBlocked)];
}

export function wasKilled(result: CheckResult): boolean {
  return hasFailed(result) && result.exitCode === null;
}

/** Whether a tool of this kind reads the code, and does not run it. */
export function isStatic(category: Category): boolean {
  return STATIC.includes(category);
}

/** Every error has its place in the code, and comes from a tool that gives the same answer each time. */
export function isCertain({ errors }: CheckResult): boolean {
  return errors.length > 0 && errors.every(({ category, file }) => isStatic(category) && file !== undefined);
}

/** Each later result takes the place of the earlier one with its id. */
export function updateResults(earlier: readonly CheckResult[], later: readonly CheckResult[]): CheckResult[] {
  const byId = new Map(earlier.map((result) => [result.id, result]));
  for (const result of later) {
    const checks = new Set([...(byId.get(result.id)?.checks ?? []), ...result.checks]);
    byId.set(result.id, { ...result, checks: [...checks] });
  }
  return [...byId.values()];
}

function describeResult({ command, digest }: CheckResult): string {
  return `$ ${command}\n${digest}`.trimEnd();
}

/** The first few in full, and the others by name. */
export function describeResults(results: readonly CheckResult[]): string {
  const paragraphs = results.slice(0, MOST_TOLD).map(describeResult);
  const untold = results.slice(MOST_TOLD);
  const nameAll = (some: CheckResult[]) => some.map(({ command }) => command).join(', ');
  if (untold.some(hasFailed)) paragraphs.push(`These fail too: ${nameAll(untold.filter(hasFailed))}`);
  if (untold.some(isBlocked)) paragraphs.push(`These did not run: ${nameAll(untold.filter(isBlocked))}`);
  return paragraphs.join('\n\n');
}

/** As JSON of a modest size. Of the output, only the end is kept. */
export function toStorable({ outcome, output, ...result }: CheckResult): CheckResult {
  return { ...result, output: output.slice(-KEPT_OF_OUTPUT) };
}
