import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { abridge, withGap } from '#checks';
import { type Diagnosis, digest, plainText } from '#diagnose';
import { makeIgnoredFolder, readIfThere } from '#disk';
import type { StagePlan } from '../plan/plan';
import type { Stage } from '../plan/project';
import type { Pipeline } from '../run/pipeline';
import { type Attempt, type Attempts, hasFailed } from './attempt';
import { renderJunit } from './junit';

const RESULT_VERSION = 1;
const DIGEST_CHARACTERS = 4000;

export interface StageResult {
  stage: Stage;
  status: 'passed' | 'failed' | 'skipped' | 'not-run';
  /** Why it was skipped or not run; for a failure, one line on the cause. */
  reason?: string;
  command?: string;
  cached?: boolean;
  durationMs: number;
  /** From the workspace's root. */
  log?: string;
  tests?: Diagnosis['tests'];
  diagnosis?: Diagnosis;
  digest?: string;
}

export interface PipelineResult {
  version: number;
  project: string;
  status: 'passed' | 'failed';
  /** Holds results.json, junit.xml and the logs. From the workspace's root. */
  folder: string;
  stages: StageResult[];
  /** What has fixed its failure before. It is shown, and not written. */
  known?: string;
}

/** Judges a project's stages, and writes its results as JSON and JUnit XML, with a log of each stage. */
export function writeResult(workspace: string, pipeline: Pipeline, attempts: Attempts, stopped?: string) {
  const { project, plans, output } = pipeline;
  const folder = join(workspace, output);
  rmSync(folder, { recursive: true, force: true });
  makeIgnoredFolder(folder);

  const stages: StageResult[] = [];
  for (const plan of plans) {
    const made = attempts[plan.stage] ?? [];
    const log = `${output}/${plan.stage}.log`;
    const failed = stages.find(({ status }) => status === 'failed');
    const unreached = failed && !pipeline.continue ? `${failed.stage} failed` : (stopped ?? 'it was stopped');
    stages.push(resultOf(plan, made, { log, unreached }));
    const text = made.map(({ command, output }) => `$ ${command}\n${plainText(output)}`).join('\n');
    if (text) writeFileSync(join(workspace, log), text);
  }
  const passed = !stopped && stages.every(({ status }) => status === 'passed' || status === 'skipped');
  const result: PipelineResult = {
    version: RESULT_VERSION,
    project: project.name,
    status: passed ? 'passed' : 'failed',
    folder: output,
    stages,
  };
  writeFileSync(join(folder, 'results.json'), `${JSON.stringify(result, null, 2)}\n`);
  writeFileSync(join(folder, 'junit.xml'), renderJunit(result));
  return result;
}

function resultOf(
  plan: StagePlan,
  made: Attempt[],
  { log, unreached }: { log: string; unreached: string },
): StageResult {
  const { stage } = plan;
  if (plan.by === 'nothing') return { stage, status: 'skipped', reason: plan.reason, durationMs: 0 };
  const failures = made.filter(hasFailed);
  const due = plan.by === 'tools' ? plan.uses.flatMap(({ check }) => check).length : plan.names.length;
  if (made.length < due && failures.length === 0)
    return { stage, status: 'not-run', reason: unreached, durationMs: 0 };

  const ran = {
    command: made.map(({ command }) => command).join(' && '),
    cached: made.every(({ cached }) => cached),
    durationMs: Math.round(made.reduce((sum, { durationMs }) => sum + durationMs, 0)),
    log,
  };
  if (plan.by === 'tools' && made.every(({ idle }) => idle)) {
    const names = plan.uses.map(({ tool }) => tool.name).join(' and ');
    return { stage, status: 'skipped', reason: `${names} found nothing to check`, ...ran };
  }
  const [first] = failures;
  if (!first)
    return { stage, status: 'passed', ...ran, tests: stage === 'test' ? countTests(made) : undefined };

  const explained = isExplained(first) ? first.diagnosis : undefined;
  const diagnosis =
    explained && abridge(failures.length > 1 ? withGap(explained, 'several commands failed') : explained);
  return {
    stage,
    status: 'failed',
    reason: first.problem ?? diagnosis?.summary,
    ...ran,
    tests: stage === 'test' ? countTests(made) : undefined,
    diagnosis,
    digest: failures.flatMap((failure) => describeFailure(failure, log)).join('\n\n'),
  };
}

function describeFailure(failure: Attempt, logPath: string): string[] {
  const { problem, diagnosis } = failure;
  const words = problem ? [problem] : [];
  if (!diagnosis || !isExplained(failure)) return words;
  return [...words, digest(failure, { diagnosis: abridge(diagnosis), logPath, budget: DIGEST_CHARACTERS })];
}

/** Whether the failure is one that the output can speak to. */
function isExplained({ problem, exitCode }: Attempt): boolean {
  return problem === undefined || !!exitCode;
}

function countTests(made: Attempt[]): Diagnosis['tests'] {
  const counts = made.flatMap(({ diagnosis }) => diagnosis?.tests ?? []);
  const sum = (key: keyof (typeof counts)[number]) => counts.reduce((total, one) => total + one[key], 0);
  if (counts.length === 0) return undefined;
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped'), total: sum('total') };
}

/** There is none if the file is missing, or was cut short. */
export function readResult(file: string): PipelineResult | undefined {
  try {
    return JSON.parse(readIfThere(file) ?? '') as PipelineResult;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
