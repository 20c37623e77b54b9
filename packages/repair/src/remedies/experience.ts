import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ToolError, Workspace } from '#agents';
import { type CheckResult, type ErrorSite, UNCACHED } from '#checks';
import { Scope, scrubberFor, type SnapshotId } from '#core';
import { fingerprintOf } from '#diagnose';
import {
  checkVersion,
  fileNameOf,
  isFile,
  listFolder,
  replaceFile,
  runFolder,
  treePath,
  type WorkspacePaths,
} from '#disk';
import {
  commandsOf,
  type CounterExample,
  note,
  planEdit,
  type Problem,
  recall,
  show,
  type StoredInstinct,
  type Tally,
  type WorkflowFix,
} from '#learning';
import { guarded } from '#observe';
import { type CheckedTree, errorsOf, failuresOf } from '../measure/checked-tree';
import { describeProblem } from '../measure/result-facts';
import { relevantFiles } from '../ask/prompt';
import type { Remedy } from './remedies';
import type { RepairStep } from '../step';

const VERSION = 1;
const SOURCE = 'workflow';
const MOST_SITES_TAUGHT = 100;
const LARGEST_TAUGHT = 256 * 1024;

/** What a repair has to teach, if its edits are kept. It is JSON. */
export interface Experience {
  /** By fingerprint: each problem that an agent was given, the tree that it last had it on, and the one that mended it. */
  asked: Record<string, { problem: Problem; mark: SnapshotId; shown: string[]; until?: SnapshotId }>;
  helped: string[];
}

/** The fixes that are known for a failure, as things to try. */
export function knownFixes(failure: CheckResult, _: unknown, step: RepairStep): Remedy[] {
  const problem = describeProblem(failure, step);
  const known =
    problem && step.job.instincts !== false
      ? guarded(step.place, SOURCE, (paths) => recall(paths, problem))
      : [];
  return (known ?? []).flatMap((instinct) => {
    const apply = problem && replayOf(instinct, problem, failure, step);
    return apply ? { name: `the known fix ${instinct.id}`, instinct: instinct.id, apply } : [];
  });
}

/** What to tell an agent of these failures. They are noted, to learn from what it does. */
export function adviceOn(
  failures: readonly CheckResult[],
  mark: SnapshotId,
  experience: Experience,
  step: RepairStep,
  refused: ReadonlySet<string>,
): string[] {
  const problems = failures
    .flatMap((failure) => describeProblem(failure, step) ?? [])
    .filter(({ fingerprint }) => fingerprint);
  const advice: string[] = [];
  for (const problem of problems) {
    const wanted = step.job.instincts !== false && advice.length === 0;
    const shown = wanted
      ? guarded(step.place, SOURCE, (paths) => show(paths, problem, eventOf(step), refused))
      : undefined;
    experience.asked[problem.fingerprint ?? ''] = { problem, mark, shown: shown?.ids ?? [] };
    if (shown) advice.push(shown.text);
  }
  return advice;
}

/** An agent's edit has been kept. What it has mended is learned from that edit alone, and not from those that follow. */
export function noteMended(
  before: CheckedTree,
  after: CheckedTree,
  taught: readonly ErrorSite[],
  experience: Experience,
  step: RepairStep,
): void {
  const left = new Set(errorsOf(after).map(({ id }) => id));
  const placed = (sites: readonly ErrorSite[]) =>
    sites.slice(0, MOST_SITES_TAUGHT).map(({ path = '', line, column, code, message }) => ({
      file: treePath(step.tree.root, join(step.workspace, path)),
      line,
      column,
      code,
      message,
    }));
  for (const failure of failuresOf(before)) {
    const problem = describeProblem(failure, step);
    const sites = failure.errors;
    const own = taught.filter((site) => sites.includes(site));
    const [root] = sites;
    const asked = experience.asked[problem?.fingerprint ?? ''];
    if (asked && !asked.until && root && !left.has(root.id) && own.length === 0) asked.until = after.mark;
    const [first] = own;
    if (!problem || !first) continue;
    const isRoot = first.code === root?.code && first.message === root?.message;
    const fingerprint = (isRoot && problem.fingerprint) || fingerprintOf({ ...first, weight: 'error' });
    if (asked && !asked.until && first.code === root?.code)
      delete experience.asked[problem.fingerprint ?? ''];
    const lesson = { ...problem, fingerprint, diagnostics: placed(own), upgrades: step.upgrade?.blame(own) };
    experience.asked[`${fingerprint} ${after.mark.id}`] = {
      problem: lesson,
      mark: before.mark,
      until: after.mark,
      shown: (isRoot && asked?.shown) || [],
    };
  }
}

export function noteCounterExamples(counterExamples: readonly CounterExample[], step: RepairStep): void {
  guarded(step.place, SOURCE, (paths) => counterExamples.forEach((one) => note(paths, one)));
}

export function noteHarm(instinct: string, step: RepairStep): void {
  guarded(step.place, SOURCE, (paths) =>
    note(paths, { type: 'harmed', id: eventOf(step), instincts: [instinct] }),
  );
}

/** Leaves the lessons with the run, until it is known whether its edits are kept. */
export function holdLessons(
  { asked, helped }: Experience,
  fixed: SnapshotId,
  step: RepairStep,
  counterExamples: readonly CounterExample[] = [],
): void {
  const { tree, context, place } = step;
  const { text: scrub } = scrubberFor(context.env, context.inputs);
  const id = eventOf(step);
  const repairs = Object.values(asked).map(({ problem, mark, shown, until = fixed }, index): WorkflowFix => {
    const changes = tree.edits(mark, until).inside.map(({ path, ...sides }) => {
      const [before, after] = [sides.before, sides.after].map((entry) => tree.text(entry));
      const isText = [before, after].every(
        (text = '') => text.length < LARGEST_TAUGHT && !text.includes('\0'),
      );
      const clean = (text?: string) => text && scrub(text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'));
      return isText ? { path, before: clean(before), after: clean(after) } : { path };
    });
    return {
      type: 'repair',
      id: index === 0 ? id : `${id}:${index}`,
      at: Date.now(),
      problem,
      changes,
      shown,
    };
  });
  const entries = [
    ...repairs,
    ...(helped.length > 0 ? [{ type: 'helped', id, instincts: helped }] : []),
    ...counterExamples,
  ];
  const file = join(heldFolder(place, context.runId), `${fileNameOf(context.taskId)}.json`);
  if (entries.length === 0) rmSync(file, { force: true });
  else guarded(place, SOURCE, () => replaceFile(file, JSON.stringify({ version: VERSION, entries })));
}

/** The edits of this run are in the user's tree. */
export function teachFrom(place: WorkspacePaths, runId: string): void {
  const folder = heldFolder(place, runId);
  for (const file of listFolder(folder).map((name) => join(folder, name))) {
    guarded(place, SOURCE, (paths) => {
      const { version, entries } = JSON.parse(readFileSync(file, 'utf8')) as {
        version: number;
        entries: (WorkflowFix | Tally | CounterExample)[];
      };
      checkVersion(version, VERSION, file);
      for (const entry of entries) note(paths, entry);
      rmSync(file);
    });
  }
}

/** An instinct is untrusted, so its edit may go only where a model's could. */
function replayOf(
  instinct: StoredInstinct,
  problem: Problem,
  failure: CheckResult,
  step: RepairStep,
): Remedy['apply'] | undefined {
  const { tree, context } = step;
  const script = commandsOf(instinct);
  if (script)
    return () =>
      context.run(script, {
        cwd: join(tree.root, problem.folder),
        reject: false,
        env: UNCACHED,
      });

  const writes = new Scope(step.writes);
  const workspace = new Workspace(step.workspace, tree.root, (file) =>
    writes.contains(treePath(tree.root, file) ?? '..'),
  );
  const fileOf = (path: string) => {
    try {
      return workspace.locate(path, 'write');
    } catch (error) {
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  };
  const read = (path: string) => {
    const file = fileOf(path);
    const text = file && isFile(file) ? readFileSync(file, 'utf8') : undefined;
    return text?.includes('\ufffd') ? '' : text;
  };
  const related = relevantFiles([failure], step).flatMap((file) => treePath(tree.root, file) ?? []);
  const files = [...(planEdit(instinct, problem, related, read) ?? [])].map(
    ([path, text]) => [fileOf(path), text] as const,
  );
  if (files.length === 0 || files.some(([file]) => !file || (existsSync(file) && !isFile(file))))
    return undefined;
  return () => {
    for (const [file = '', text] of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    return Promise.resolve();
  };
}

function eventOf({ context }: RepairStep): string {
  return `${context.runId}:${context.taskId}`;
}

function heldFolder({ stateDir }: WorkspacePaths, runId: string): string {
  return join(runFolder(stateDir, runId), 'lessons');
}
