import { explainFailure } from './failure/causes';
import { findGap } from './completeness/gap';
import type { Category, Diagnosis, Diagnostic, Locator, Position, Run } from './diagnosis';
import { fingerprintOf } from './fingerprint';
import type { Finding, Sighting } from './output/evidence';
import { linesOf } from './output/lines';
import { NxTasks } from './output/nx-tasks';
import { readRun } from './failure/reading';
import { createScrubber } from './scrub/scrubber';
import { summarize } from './summary';
import { clip } from './text/clip';
import { clipMessage } from './text/clip-message';
import { judge } from './verdict/judge';

const MOST_DIAGNOSTICS = 100;
const LONGEST_GAP = 160;

/** What a command's output means. Pure, linear in the input, and it never throws on any text. */
export function diagnose(run: Run, locate?: Locator, { most = MOST_DIAGNOSTICS } = {}): Diagnosis {
  const reading = readRun(run, most);
  const { steps, exitCode, evidence, tasks, purpose, announced } = reading;
  const verdict = judge(reading);
  const scrub = createScrubber().text;
  // Counts in a log that was only shown are not this run's.
  const tests = purpose === 'shell' ? undefined : evidence.tests;
  const empty = { diagnostics: [], omitted: 0, causeFound: false, ...(tests && { tests }) };
  if (verdict.failed !== true) {
    const summary = scrub(summarize(verdict, { exitCode, tests }));
    const gap = verdict.failed === null ? verdict.note : undefined;
    return {
      failed: verdict.failed,
      category: 'none',
      fingerprint: null,
      summary,
      ...empty,
      ...stateGap(gap, scrub),
    };
  }

  const failure = explainFailure(reading);
  const { causes } = failure;
  const [root] = causes;
  const closing = evidence.findings.find(({ weight, category }) => weight === 'outcome' && category);
  const category = settleCategory(root?.category, closing?.category, announced, exitCode);
  const diagnostics = causes.slice(0, most).map((cause) => {
    const found = locate?.(cause.file, tasks.printersOf(cause.at), findPosition(cause));
    return publish({ ...cause, ...found }, scrub);
  });
  const unshown = root?.weight === 'error' ? evidence.totals.errors.missing : 0;
  const omitted = causes.length - diagnostics.length + failure.dropped + unshown;
  const causeFound = root !== undefined && root.weight !== 'outcome';
  const context = causeFound
    ? ''
    : steps
        .filter(({ role }) => role === 'work')
        .map(({ script, program }) => script ?? program)
        .join();
  const count = root?.weight === 'error' ? diagnostics.length + omitted : 0;
  return {
    failed: true,
    category,
    fingerprint: fingerprintOf(root ?? { weight: 'outcome', message: `exit code ${exitCode}` }, context),
    summary: summarize(verdict, { exitCode, tests, category, root: diagnostics[0], count }),
    ...empty,
    diagnostics,
    omitted,
    causeFound,
    ...stateGap(findGap(reading, failure, most), scrub),
  };
}

/** The tasks of an Nx command, as far as its output tells. */
export function readNxOutput(output: string): NxTasks {
  return new NxTasks(linesOf(output, []));
}

function stateGap(
  gap: string | undefined,
  scrub: (text: string) => string,
): Pick<Diagnosis, 'complete' | 'gap'> {
  return gap === undefined ? { complete: true } : { complete: false, gap: clip(scrub(gap), LONGEST_GAP) };
}

function findPosition({ line, column, columnUnit: unit }: Sighting): Position | undefined {
  return line && column && unit ? { line, column, unit } : undefined;
}

function settleCategory(
  cause: Category | undefined,
  closing: Category | undefined,
  purpose: Category | undefined,
  exitCode: number | null,
): Category {
  // Linters report through the compiler, and a crash belongs to whatever was being attempted.
  if (cause === 'build' && (purpose === 'lint' || purpose === 'install')) return purpose;
  if (cause && cause !== 'runtime') return cause;
  if (!cause && (exitCode === 126 || exitCode === 127)) return 'shell';
  return (closing === 'test' ? closing : undefined) ?? purpose ?? closing ?? 'runtime';
}

function publish(
  { file, path, project, line, column, code, test, message }: Finding,
  scrub: (text: string) => string,
): Diagnostic {
  return {
    ...(file && { file: scrub(file) }),
    ...(path && { path: scrub(path) }),
    ...(project && { project: scrub(project) }),
    ...(line !== undefined && { line }),
    ...(column !== undefined && { column }),
    ...(code && { code: scrub(code) }),
    ...(test && { test: clip(scrub(test), 200) }),
    message: clipMessage(scrub(message), code),
  };
}
