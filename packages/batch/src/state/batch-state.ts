import type { Host } from '#checks';
import { childIds, readRun, rollbackStored, scrubberFor, type StoredRun, type TaskContext } from '#core';
import { askGit, type WorkspacePaths } from '#disk';
import {
  engineOptions,
  type InvocationOptions,
  type Notes,
  originOf,
  type PreparedProject,
  projectIdOf,
  type Proposal,
} from '#work';
import { agentsOf, whyUncached } from '#workflow';
import { describeFailure } from '../failures/describe';
import type { ProjectFailure } from '../failures/failure';
import { type ProjectRecord, type ProjectState, readProjectState, type Suspicion } from './project-state';

/** Where each project of an invocation stands. What is not in the journals of its nested runs, a resume finds anew. */
export class BatchState {
  /** By project id, the patches that the cache has given and that have not been applied. */
  readonly hits = new Map<string, Proposal>();
  /** By project id, how many cached patches have been refused. */
  readonly refusals = new Map<string, number>();
  readonly suspicions = new Map<string, Suspicion>();
  /** The projects whose checks have passed since the tree was last edited. */
  readonly checked = new Set<string>();
  /** The project whose edits have just gone in, until the watched checks have run on them. */
  lastEditor?: string;
  readonly startedAt = Date.now();

  private head: string[] = [];
  private readonly runs = new Map<string, Map<string, StoredRun>>();
  private readonly ended = new Set<string>();
  /** By run id. */
  private readonly sequels = new Map<string, ProjectRecord['sequel']>();

  constructor(
    readonly place: WorkspacePaths,
    readonly options: InvocationOptions,
    readonly context: TaskContext,
    readonly host: Host,
    readonly notes: Notes,
  ) {
    this.noteHead();
    this.refresh();
  }

  noteHead(): void {
    this.head = readHead(this.place.root);
  }

  /** Edits that were made for one branch are not put on another. A new name for the same commit is no other. */
  hasSwitchedBranch(): boolean {
    const [commit, branch] = readHead(this.place.root);
    return commit !== this.head[0] && branch !== this.head[1];
  }

  /** Reads the runs that are new, or had not ended. */
  refresh(): void {
    for (const id of childIds(this.place.stateDir, this.context.runId)) {
      if (!this.ended.has(id)) this.read(id);
    }
  }

  read(runId: string): void {
    const run = readRun(this.place.stateDir, runId);
    const projectId = run && projectIdOf(run);
    if (run?.state.end) this.ended.add(runId);
    if (!projectId) return;
    const runs = this.runs.get(projectId) ?? new Map<string, StoredRun>();
    this.runs.set(projectId, runs.set(runId, run));
  }

  runsOf({ projectRun }: PreparedProject): StoredRun[] {
    return [...(this.runs.get(projectRun.id)?.values() ?? [])];
  }

  lastRunOf(project: PreparedProject): StoredRun | undefined {
    return this.runsOf(project).at(-1);
  }

  /** The run of this invocation that made the edits which were last applied. */
  workOf(project: PreparedProject): StoredRun | undefined {
    const last = this.lastRunOf(project);
    const origin = last && originOf(last);
    if (origin?.step !== 'apply') return last;
    const { source } = origin;
    return 'run' in source ? this.runs.get(project.projectRun.id)?.get(source.run) : undefined;
  }

  stateOf(project: PreparedProject): ProjectState {
    const { id, from } = project.projectRun;
    const runs = this.runsOf(project);
    const last = runs.at(-1);
    const earlier = from !== undefined && !last ? { source: { run: from } } : undefined;
    return readProjectState({
      runs,
      note: this.notes[id],
      offered: this.hits.get(id) ?? earlier,
      isCached: this.isCached(project),
      isReadOnly: project.prepared.definition.settings.edits === false && from === undefined,
      sequel: last && this.sequels.get(last.state.header.runId),
    });
  }

  isCached({ projectRun, prepared }: PreparedProject): boolean {
    if (!projectRun.cache || projectRun.from || this.options.rollback === false) return false;
    return whyUncached(prepared.definition, agentsOf(prepared)) === undefined;
  }

  /** Says what follows from the failure of a project's last run. */
  decide(project: PreparedProject, sequel: ProjectRecord['sequel']): void {
    const last = this.lastRunOf(project);
    if (last) this.sequels.set(last.state.header.runId, sequel);
  }

  fail(id: string, failure: ProjectFailure): void {
    const scrubber = scrubberFor(this.context.env, this.context.inputs);
    this.notes[id] = { error: scrubber.value(describeFailure(failure)) };
  }

  async rollBack({ prepared }: PreparedProject, run: StoredRun, failure?: ProjectFailure): Promise<void> {
    const error = failure && describeFailure(failure);
    await rollbackStored(run, { ...engineOptions(this.place, prepared.config, this.host), error });
    this.read(run.state.header.runId);
    if (!run.state.header.guard?.proposes) this.checked.clear();
  }
}

function readHead(root: string): string[] {
  return askGit(root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])?.split('\n') ?? [];
}
