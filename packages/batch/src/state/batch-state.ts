import type { Host } from '#checks';
import { childIds, readRun, rollbackStored, scrubberFor, type StoredRun, type TaskContext } from '#core';
import type { WorkspacePaths } from '#disk';
import { agentsOf, whyUncached } from '#workflow';
import type { PreparedProject } from '../propose/produce';
import { engineOptions, type InvocationOptions } from './origin';
import { projectIdOf, type Notes, statusOfProject } from './project-runs';

/** Where each member of an invocation stands. All but the notes is read from the journals of its nested runs. */
export class BatchState {
  private readonly runs = new Map<string, Map<string, StoredRun>>();
  private readonly ended = new Set<string>();

  constructor(
    readonly place: WorkspacePaths,
    readonly options: InvocationOptions,
    readonly context: TaskContext,
    readonly host: Host,
    readonly notes: Notes,
  ) {
    this.refresh();
  }

  /** Reads the runs that are new, or had not ended. */
  refresh(): void {
    for (const id of childIds(this.place.stateDir, this.context.runId))
      if (!this.ended.has(id)) this.read(id);
  }

  read(runId: string): void {
    const run = readRun(this.place.stateDir, runId);
    const projectRun = run && projectIdOf(run);
    if (run?.state.end) this.ended.add(runId);
    if (projectRun)
      this.runs.set(projectRun, (this.runs.get(projectRun) ?? new Map<string, StoredRun>()).set(runId, run));
  }

  runsOf({ projectRun }: PreparedProject): StoredRun[] {
    return [...(this.runs.get(projectRun.id)?.values() ?? [])];
  }

  statusOf(id: string) {
    return statusOfProject([...(this.runs.get(id)?.values() ?? [])], this.notes[id]);
  }

  isCached({ projectRun, prepared }: PreparedProject): boolean {
    return (
      !!projectRun.cache &&
      !projectRun.from &&
      this.options.rollback !== false &&
      whyUncached(prepared.definition, agentsOf(prepared)) === undefined
    );
  }

  fail(id: string, message: string, digest?: string): void {
    this.notes[id] = { error: scrubberFor(this.context.env, this.context.inputs).value({ message, digest }) };
  }

  async rollBack(
    { prepared }: PreparedProject,
    run: StoredRun,
    error?: { message: string; digest?: string },
  ): Promise<void> {
    await rollbackStored(run, { ...engineOptions(this.place, prepared.config, this.host), error });
    this.read(run.state.header.runId);
  }
}
