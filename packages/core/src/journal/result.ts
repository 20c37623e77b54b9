import { taskLogFile } from '#disk';
import type { Failure, Metrics, TaskResult } from '../task';
import type { FileChange, RunStatus, TaskOutline, TreeRestore } from './events';
import type { RunState } from './state';

export interface RunResult {
  runId: string;
  name: string;
  status: RunStatus;
  /** In the order of the workflow. */
  tasks: TaskReport[];
  error?: Failure;
  /** Wall time of the run, the sum of the tasks' CPU time, and the highest of their peaks. */
  metrics: Metrics;
  /** The files that the tasks changed, whether or not the changes were kept. */
  changes: FileChange[];
  /** Files outside `writes` that changed meanwhile. They are left alone. */
  outside: string[];
  /** What a rollback could not take back, each with the reason. */
  remains: string[];
  /** What restoring the tree did. A rollback restores again if looking into the failure changed files. */
  restores: TreeRestore[];
  warnings: string[];
  /** Where the journal and logs are. */
  folder?: string;
}

export interface TaskReport extends TaskResult, Omit<TaskOutline, 'id'> {
  /** Its `rollback` ran and succeeded. */
  compensated?: boolean;
  /** What it is waiting to have approved. */
  question?: string;
  /** It waits for a person's work and a resume, and not for an approval. */
  suspended?: boolean;
  logFile?: string;
}

/** A run with no end is shown as interrupted; only its reader can know that it is `live`. */
export function resultOf(state: RunState, folder?: string, live = false): RunResult {
  const { header, end } = state;
  const tasks = state.outline.map((outline): TaskReport => {
    const execution = state.executions.get(outline.id);
    const status = execution ? (live ? 'running' : 'interrupted') : 'pending';
    const report: TaskReport = Object.assign(
      {},
      state.results[outline.id] ?? emptyResult(outline.id, status),
      outline,
    );
    if (execution?.compensation && !execution.compensation.error) report.compensated = true;
    if (report.status === 'waiting') report.question = state.questions.get(outline.id);
    if (report.status === 'waiting' && state.suspended.has(outline.id)) report.suspended = true;
    if (folder && execution) report.logFile = taskLogFile(folder, outline.id);
    return report;
  });
  return {
    runId: header.runId,
    name: header.name,
    status: end?.status ?? 'interrupted',
    tasks,
    error: state.error,
    metrics: end?.metrics ?? totals(state.updatedAt - state.startedAt, tasks),
    changes: end?.changes ?? [],
    outside: end?.outside ?? [],
    remains: end?.remains ?? [],
    restores: state.restores,
    warnings: state.warnings,
    folder,
  };
}

export function emptyResult(id: string, status: TaskResult['status']): TaskResult {
  return { id, status, outputs: {}, artifacts: [], metrics: { wallMs: 0 }, attempts: 0 };
}

export function totals(wallMs: number, parts: Iterable<{ metrics: Metrics }>): Metrics {
  const total: Metrics = { wallMs };
  for (const { metrics } of parts) {
    if (metrics.cpuMs !== undefined) total.cpuMs = (total.cpuMs ?? 0) + metrics.cpuMs;
    if (metrics.peakMemoryBytes)
      total.peakMemoryBytes = Math.max(total.peakMemoryBytes ?? 0, metrics.peakMemoryBytes);
  }
  return total;
}
