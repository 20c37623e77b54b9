import { rankCauses } from './causes';
import { categoryOf } from './command/programs';
import { type Step, stepsOf } from './command/steps';
import type { Category, Diagnosis, Diagnostic, Run } from './diagnosis';
import { fingerprintOf } from './fingerprint';
import type { Finding } from './output/evidence';
import { countLines, linesOf } from './output/lines';
import { readOutput } from './output/read';
import { createScrubber } from './scrub/scrubber';
import { summarize } from './summary';
import { clip } from './text/clip';
import { plainText } from './text/plain-text';
import { judge } from './verdict/judge';
import type { Facts } from './verdict/verdict';

const MOST_DIAGNOSTICS = 100;
const LONGEST_MESSAGE = 600;

/** What a command's output means. Pure, linear in the input, and it never throws on any text. */
export function diagnose(run: Run): Diagnosis {
  return examine(run).diagnosis;
}

/** The diagnosis, and the lines that it was made from. */
export function examine({ command, exitCode, output }: Run): { diagnosis: Diagnosis; lines: string[] } {
  const steps = stepsOf(plainText(command));
  const lines = linesOf(
    output,
    steps.map(({ program }) => program),
  );
  return { diagnosis: interpret({ steps, exitCode, lines, printed: countLines(output) }), lines };
}

function interpret(facts: Omit<Facts, 'evidence'>): Diagnosis {
  const { steps, exitCode, lines } = facts;
  const purpose = purposeOf(steps);
  const { evidence, category: announced } = readOutput(lines, purpose);
  const verdict = judge({ ...facts, evidence });
  const scrub = createScrubber().text;
  // Counts in a log that was only shown are not this run's.
  const tests = purpose === 'shell' ? undefined : evidence.tests;
  const empty = { diagnostics: [], omitted: 0, causeFound: false, ...(tests && { tests }) };
  if (verdict.failed !== true) {
    const summary = scrub(summarize(verdict, { exitCode, tests }));
    return { failed: verdict.failed, category: 'none', fingerprint: null, summary, ...empty };
  }

  const causes = rankCauses(evidence, lines);
  const [root] = causes;
  const closing = evidence.findings.find(({ weight, category }) => weight === 'outcome' && category);
  const category = settleCategory(root?.category, closing?.category, announced, exitCode);
  const diagnostics = causes.slice(0, MOST_DIAGNOSTICS).map((cause) => publish(cause, scrub));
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
  };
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
  { file, line, column, code, test, message }: Finding,
  scrub: (text: string) => string,
): Diagnostic {
  return {
    ...(file && { file: scrub(file) }),
    ...(line !== undefined && { line }),
    ...(column !== undefined && { column }),
    ...(code && { code: scrub(code) }),
    ...(test && { test: clip(scrub(test), 200) }),
    message: clip(scrub(message), LONGEST_MESSAGE),
  };
}
