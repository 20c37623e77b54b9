import { z } from 'zod';
import { runsOf, scrubberFor } from '#core';
import { diagnose } from '#diagnose';
import type { WorkspacePaths } from '#disk';
import { findLearningPaths, inForce, type StoredInstinct, listInstincts, recall, select } from '#learning';
import { editsOf, type RunView, unifiedDiffOf, viewOf } from '#report';
import { findRun } from '#work';

const LONGEST_DIFF = 20_000;
const LONGEST_ACTION = 2000;
const MOST_LISTED = 100;

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  answer(input: z.output<Input>, place: WorkspacePaths, signal: AbortSignal): unknown;
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}

export const READERS = [
  tool({
    name: 'search_instincts',
    description: 'Finds lessons from earlier work in this workspace: fixes, habits and corrections.',
    input: z.object({
      query: z.string().min(1).describe('A few words on the task or the error.'),
      project: z.string().optional().describe('Only what holds in this Nx project.'),
      limit: z.int().min(1).max(20).default(3),
    }),
    answer({ query, project, limit }, place) {
      const paths = findLearningPaths(place);
      if (!paths) return [];
      const found = select(paths, listInstincts(place).instincts, { search: query, status: 'active' });
      return inForce(paths, found.slice(0, MOST_LISTED), project).slice(0, limit).map(lessonOf);
    },
  }),
  tool({
    name: 'diagnose',
    description: "Says whether a command's output shows a failure, why, and how that was fixed here before.",
    input: z.object({ command: z.string(), exitCode: z.int().nullable().default(null), output: z.string() }),
    answer(run, place) {
      const diagnosis = diagnose({ ...run, output: scrubberFor(process.env, {}).text(run.output) });
      const paths = findLearningPaths(place);
      const known =
        paths && diagnosis.causeFound
          ? recall(paths, { fingerprint: diagnosis.fingerprint ?? undefined })
          : [];
      return { ...diagnosis, diagnostics: diagnosis.diagnostics.slice(0, 20), known: known.map(lessonOf) };
    },
  }),
  tool({
    name: 'list_runs',
    description: 'Lists the runs of workflows in this working tree, newest first.',
    input: z.object({ limit: z.int().min(1).max(MOST_LISTED).default(10) }),
    answer({ limit }, { stateDir, root }) {
      const runs = [];
      for (const run of runsOf(stateDir, root, ({ message }) => process.stderr.write(`${message}\n`))) {
        const { runId, name, status, startedAt, changes } = viewOf(run);
        if (runs.push({ runId, name, status, startedAt, files: changes.length }) >= limit) break;
      }
      return runs;
    },
  }),
  tool({
    name: 'read_run',
    description: "Gives a run's tasks, errors and diff.",
    input: z.object({ run: z.string().optional().describe('Its id. Default: the latest.') }),
    async answer({ run: id }, place) {
      const run = findRun(place, id, 'telling');
      const diff = await unifiedDiffOf(run, editsOf(run));
      const cut = `${diff.slice(0, LONGEST_DIFF)}\n(cut: knack diff ${run.state.header.runId})`;
      return { ...outlineOf(viewOf(run)), diff: diff.length > LONGEST_DIFF ? cut : diff };
    },
  }),
];

export function outlineOf({
  runId,
  name,
  status,
  error,
  tasks,
  checks,
  changes,
  spent,
}: Omit<RunView, 'parts'>) {
  const brief = (steps: typeof tasks) =>
    steps.slice(0, MOST_LISTED).map(({ id, status, project, error, logFile }) => ({
      ...{ id, status, project },
      ...(error && { error: error.message, digest: error.digest, logFile }),
    }));
  return {
    ...{ runId, name, status, spent },
    error: error?.message,
    tasks: brief(tasks),
    checks: brief(checks),
    changes: changes.slice(0, MOST_LISTED),
  };
}

function lessonOf({ id, trigger, action, confidence, scope, fields }: StoredInstinct) {
  return { id, trigger, action: action.slice(0, LONGEST_ACTION), confidence, scope, project: fields.project };
}
