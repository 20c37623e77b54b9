// What the branch, or an upgrade, has done to the libraries, and which errors that explains.
import { type ErrorSite, listErrorsOf } from '#checks';
import {
  addMentions,
  type ApiChange,
  compareApis,
  Explainer,
  findInTemplates,
  isRefactoring,
  listMentions,
  type Plan,
  planEdits,
  type Refactoring,
  type Workspace,
} from '#refactor';
import { getLatest, listEdits, listOpenErrors } from '../state/queries';
import type { RepairState } from '../state/state';
import type { RepairStep } from '../state/step';
import { type Base, listBases } from './bases';
import { Complaints } from './complaints';
import { noteUntyped } from './untyped';
import { openWorkspace } from './workspace';

/** Later errors may name more of a package. It is compared again for them, this often at most. */
const MOST_COMPARISONS = 3;

export interface Analysis {
  base: Base;
  workspace: Workspace;
  changes: ApiChange[];
  plan: Plan;
  explainer: Explainer;
}

export class LibraryChanges {
  private bases?: Base[];
  private readonly analyses = new Map<Base, Analysis | undefined>();
  private readonly complaints: Complaints;
  private comparisons = 0;
  private readonly updatedCalls = new Set<string>();
  /** By the id of an error. */
  private readonly titles = new Map<string, string | undefined>();

  constructor(
    private readonly state: RepairState,
    private readonly step: RepairStep,
  ) {
    this.complaints = new Complaints(step.workspace);
  }

  /** One for each base. Each is made when it is first asked for, on the tree as it is then. */
  async *analyse(): AsyncGenerator<Analysis> {
    const { state, step } = this;
    this.bases ??= await listBases(step);
    const hasNewNames = this.complaints.hear(listOpenErrors(state)) && step.upgrade !== undefined;
    for (const base of this.bases) {
      const isOutdated = hasNewNames && !base.earlier && this.comparisons++ < MOST_COMPARISONS;
      const analysis =
        this.analyses.has(base) && !isOutdated ? this.analyses.get(base) : await this.plan(base);
      if (analysis) yield analysis;
    }
  }

  /** Each old name with its new one, as far as the libraries have been compared. */
  listProvedRenames(): [string, string][] {
    return this.listAnalyses()
      .flatMap(({ changes }) => changes.filter(isRefactoring))
      .filter(({ doubt, before, after }) => !doubt && before.name !== after.name)
      .map(({ before, after }) => [before.name, after.name]);
  }

  /** What comments and documents still say of the changes, in the tree as it is, if the repair has followed any. */
  async listMentions(): Promise<Awaited<ReturnType<typeof listMentions>>[]> {
    const edits = listEdits(this.state);
    const followed = new Set(
      edits.flatMap(({ carried = [], mended }) => [
        ...carried.map(({ title }) => title),
        ...mended.map(({ cause }) => cause),
      ]),
    );
    const found = [];
    for (const { changes, workspace } of this.listAnalyses()) {
      const wanted = changes.filter(isRefactoring).filter((change) => this.complaints.mayWant(change));
      if (wanted.some(({ title }) => followed.has(title))) found.push(await listMentions(wanted, workspace));
    }
    return found;
  }

  /** With `known` changes it only plans anew, for files that have been edited since. */
  async plan(base: Base, known?: ApiChange[]): Promise<Analysis | undefined> {
    const { state, step, complaints, updatedCalls } = this;
    const errors = listOpenErrors(state);
    const packages = !base.earlier && errors.length > 0 ? await step.upgrade?.readDeclarations(errors) : [];
    const workspace = openWorkspace(step, base, { packages, failed: state.failedProjects, updatedCalls });
    this.analyses.set(base, undefined);
    if (!workspace) return undefined;

    const changes = known ?? (await compareApis(workspace, complaints));
    const due = changes.filter(isRefactoring).filter((change) => this.isDue(change, base));
    const ofCode = await planEdits(due, workspace, (change, paths) => complaints.wants(change, paths));
    const plan = await addMentions(ofCode, workspace);
    step.context.signal.throwIfAborted();
    const removed = changes.filter(({ type }) => type === 'removed');
    noteUntyped([...plan.left, ...findInTemplates(removed, workspace)], workspace, state);
    const analysis = {
      base,
      workspace,
      changes,
      plan,
      explainer: new Explainer(changes, plan.statements, workspace),
    };
    this.analyses.set(base, analysis);
    this.titles.clear();
    this.nameCauses();
    return analysis;
  }

  /** Gives each error that a change explains that change as its cause. */
  nameCauses(): void {
    const { state, titles } = this;
    const explainers = this.listAnalyses().map(({ explainer }) => explainer);
    const ask = (question: 'explain' | 'guess', error: ErrorSite) =>
      explainers.map((explainer) => explainer[question](toFailure(error))).find(Boolean);
    const known = new Map(titles);
    for (const error of explainers.length > 0 ? listErrorsOf(getLatest(state).checked) : []) {
      if (error.cause !== undefined || error.path === undefined || error.category === 'format') continue;
      const change = known.has(error.id) ? undefined : ask('explain', error);
      if (change) this.keepForBrief(change);
      error.cause = known.get(error.id) ?? change?.title;
      titles.set(error.id, titles.get(error.id) ?? error.cause);
    }
    for (const { carried, mended } of listEdits(state)) {
      const isCarried = (title?: string) => carried?.some((change) => change.title === title);
      for (const error of carried ? mended.filter(({ cause }) => !isCarried(cause)) : [])
        error.cause = [ask('guess', error)?.title, carried?.[0]?.title].find(isCarried);
    }
  }

  keepForBrief({ title }: ApiChange): void {
    const { changes } = this.state.library;
    if (changes[title]) return;
    const byBase = this.listAnalyses().map((analysis) =>
      analysis.changes.filter((change) => change.title === title),
    );
    const alike = byBase.find((found) => found.length > 0) ?? [];
    const module = this.listAnalyses()
      .map(({ workspace }) => workspace.changed.get(alike[0]?.before.path ?? '')?.installed?.name)
      .find(Boolean);
    const names = [...new Set(alike.map(({ before }) => before.name))];
    changes[title] = {
      notes: module === undefined ? undefined : this.step.upgrade?.listNotesOn(module, names),
      before: alike.map(({ before }) => before),
      after: alike.flatMap(({ after }) => after),
      doubt: alike.filter(isRefactoring).find(({ doubt }) => doubt)?.doubt,
    };
  }

  private listAnalyses(): Analysis[] {
    return [...this.analyses.values()].flatMap((analysis) => analysis ?? []);
  }

  /** From where the branch began, an old name is found in every file. A call's arguments need the call's own commit. */
  private isDue(change: Refactoring, base: Base): boolean {
    const { title, call } = change;
    const first =
      base.earlier === undefined ? undefined : this.listAnalyses().find((analysis) => !analysis.base.earlier);
    const isSeen = !call && first?.changes.some((known) => known.title === title);
    return (
      !isSeen &&
      !this.state.library.tried.includes(`${base.commit} ${title}`) &&
      this.complaints.mayWant(change)
    );
  }
}

function toFailure({ path = '', line, message, code = '' }: ErrorSite) {
  return { path, line, message, isOfTypes: /^(TS|NG)\d+$/.test(code) };
}
