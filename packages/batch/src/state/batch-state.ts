import type { Host } from '#checks';
import { childIds, readRun, rollbackStored, scrubberFor, type StoredRun, type TaskContext } from '#core';
import type { Place } from '#disk';
import { agentsOf, whyUncached } from '#workflow';
import type { Candidate } from '../propose/produce';
import { engineOptions, type InvocationOptions } from './origin';
import { memberOf, type Notes, statusOfMember } from './project-runs';

/** Where each member of an invocation stands. All but the notes is read from the journals of its nested runs. */
export class Roster {
  private readonly runs = new Map<string, Map<string, StoredRun>>();
  private readonly ended = new Set<string>();

  constructor(
    readonly place: Place,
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
    const member = run && memberOf(run);
    if (run?.state.end) this.ended.add(runId);
    if (member)
      this.runs.set(member, (this.runs.get(member) ?? new Map<string, StoredRun>()).set(runId, run));
  }

  runsOf({ member }: Pick<Candidate, 'member'>): StoredRun[] {
    return [...(this.runs.get(member.id)?.values() ?? [])];
  }

  statusOf(id: string) {
    return statusOfMember([...(this.runs.get(id)?.values() ?? [])], this.notes[id]);
  }

  isCached({ member, prepared }: Candidate): boolean {
    return (
      !!member.cache &&
      !member.from &&
      this.options.rollback !== false &&
      whyUncached(prepared.definition, agentsOf(prepared)) === undefined
    );
  }

  fail(id: string, message: string, digest?: string): void {
    this.notes[id] = { error: scrubberFor(this.context.env, this.context.inputs).value({ message, digest }) };
  }

  async rollBack(
    { prepared }: Candidate,
    run: StoredRun,
    error?: { message: string; digest?: string },
  ): Promise<void> {
    await rollbackStored(run, { ...engineOptions(this.place, prepared.config, this.host), error });
    this.read(run.state.header.runId);
  }
}
