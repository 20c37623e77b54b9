import { rankCauses } from './causes';
import { categoryOf } from './command/programs';
import { type Step, stepsOf } from './command/steps';
import { hidesOthers } from './completeness/hiding';
import type { Category, Diagnosis, Diagnostic, Locator, Run } from './diagnosis';
import { fingerprintOf } from './fingerprint';
import type { Finding, Sighting } from './output/evidence';
import { countLines, linesOf } from './output/lines';
import { NxTasks, type PrefixedLines } from './output/nx-tasks';
import { readOutput } from './parsers/read';
import { createScrubber } from './scrub/scrubber';
import { summarize } from './summary';
import { clip } from './text/clip';
import { plainText } from './text/plain-text';
import { judge } from './verdict/judge';
import type { Facts } from './verdict/verdict';

const MOST_DIAGNOSTICS = 100;
const LONGEST_MESSAGE = 600;

/** What a command's output means. Pure, linear in the input, and it never throws on any text. */
export function diagnose(run: Run, locate?: Locator, { most = MOST_DIAGNOSTICS } = {}): Diagnosis {
  const { command, exitCode, output } = run;
  const steps = stepsOf(plainText(command));
  const programs = steps.map(({ program }) => program);
  const prefixed: PrefixedLines[] = [];
  const lines = linesOf(output, programs, prefixed);
  const isFromNx = output.includes('nx run ') || output.includes('Failed tasks:');
  const tasks = new NxTasks(isFromNx ? lines : [], prefixed);
  const facts = { steps, exitCode, lines, printed: countLines(output) };
  return interpret(facts, tasks, most, locate);
}

/** The lines that a run's diagnosis is made from. */
export function readLines({ command, output }: Run): string[] {
  const programs = stepsOf(plainText(command)).map(({ program }) => program);
  return linesOf(output, programs);
}

/** The tasks of an Nx command, as far as its output tells. */
export function readNxOutput(output: string): NxTasks {
  return new NxTasks(linesOf(output, []));
}

function interpret(
  facts: Omit<Facts, 'evidence'>,
  tasks: NxTasks,
  most: number,
  locate?: Locator,
): Diagnosis {
  const { steps, exitCode, lines } = facts;
  const purpose = purposeOf(steps);
  const projectAt = tasks.isEmpty ? undefined : (index: number) => tasks.projectAt(index);
  const { evidence, category: announced } = readOutput(lines, purpose, projectAt, most);
  const verdict = judge({ ...facts, evidence });
  const scrub = createScrubber().text;
  // Counts in a log that was only shown are not this run's.
  const tests = purpose === 'shell' ? undefined : evidence.tests;
  const empty = { diagnostics: [], omitted: 0, causeFound: false, ...(tests && { tests }) };
  if (verdict.failed !== true) {
    const summary = scrub(summarize(verdict, { exitCode, tests }));
    const gap = verdict.failed === null ? scrub(verdict.note) : undefined;
    return {
      failed: verdict.failed,
      category: 'none',
      fingerprint: null,
      summary,
      ...empty,
      ...stateGap(gap),
    };
  }

  const causes = rankCauses(evidence, lines);
  const [root] = causes;
  const closing = evidence.findings.find(({ weight, category }) => weight === 'outcome' && category);
  const category = settleCategory(root?.category, closing?.category, announced, exitCode);
  const diagnostics = causes.slice(0, most).map((cause: Finding & Partial<Sighting>) => {
    const printers = tasks.printersOf(cause.at ?? -1);
    return publish({ ...cause, ...locate?.(cause.file, printers) }, scrub);
  });
  const omitted = causes.length - diagnostics.length + evidence.dropped;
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
    ...stateGap(findGap(exitCode, causes, omitted)),
  };
}

function findGap(exitCode: number | null, causes: Finding[], omitted: number): string | undefined {
  if (exitCode === null) return 'the command was killed or timed out';
  if (omitted > 0) return 'there are too many errors to list';
  if (causes[0]?.weight !== 'error') return 'no error could be read';
  return causes.some(hidesOthers) ? 'an error hides others' : undefined;
}

function stateGap(gap: string | undefined): Pick<Diagnosis, 'complete' | 'gap'> {
  return gap === undefined ? { complete: true } : { complete: false, gap };
}

/** In a chain the last program that has a purpose is usually the point of it. */
function purposeOf(steps: Step[]): Category | undefined {
  const work = steps.filter(({ role }) => role === 'work');
  if (work.length > 0) return work.map(categoryOf).findLast(Boolean);
  if (steps.length === 0) return undefined;
  return steps.some(({ program }) => program === 'git') ? 'git' : 'shell';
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
    message: clip(scrub(message), LONGEST_MESSAGE),
  };
}
