// What the branch, or an upgrade, has done to the libraries, and which errors that explains.
import { join } from 'node:path';
import { type ErrorSite, listErrorsOf } from '#checks';
import { groupBy, readIfThere } from '#disk';
import {
  type ApiChange,
  compareApis,
  Explainer,
  isRefactoring,
  listQuotedNames,
  listWords,
  type Plan,
  planEdits,
  type Refactoring,
  type Workspace,
} from '#refactor';
import { splitLines } from '../rules/hunks';
import { getLatest, listEdits, listOpenErrors, type RepairState } from '../state/state';
import type { RepairStep } from '../state/step';
import { noteUntyped } from './untyped';
import { openWorkspace } from './workspace';

/** Later errors may name more of a package. It is compared again for them, this often at most. */
const MOST_COMPARISONS = 3;

export interface Analysis {
  workspace: Workspace;
  changes: ApiChange[];
  plan: Plan;
  explainer: Explainer;
}

export class LibraryChanges {
  private analysis?: Analysis;
  private comparisons = 0;
  /** What any error so far has suggested. The fixers may have mended those errors, and left the silent uses. */
  private mayBeBroken = false;
  private missesAwait = false;
  private readonly names = new Set<string>();
  /** By the id of an error. */
  private readonly titles = new Map<string, string | undefined>();

  constructor(
    private readonly state: RepairState,
    private readonly step: RepairStep,
  ) {}

  /** `isFresh` asks for a new plan, as the files have changed since the last. */
  async analyse({ isFresh = false } = {}): Promise<Analysis | undefined> {
    const { state, step } = this;
    const errors = listOpenErrors(state);
    const hasNewNames =
      step.upgrade !== undefined && this.noteNames(errors) && this.comparisons < MOST_COMPARISONS;
    const isDue = this.comparisons === 0 || hasNewNames;
    if (step.site.readOnly || (!isDue && !isFresh)) return this.analysis;
    this.comparisons += Number(isDue);

    const packages = (errors.length > 0 && (await step.upgrade?.readDeclarations(errors))) || [];
    const workspace = openWorkspace(step, packages, state.failedProjects);
    if (!workspace) return undefined;
    const interest = { names: this.names, onlyCalls: errors.length === 0 };
    const changes = (!isDue && this.analysis?.changes) || (await compareApis(workspace, interest));
    const plan = await planEdits(this.pickDue(changes, errors), workspace, matchWanted(errors));
    step.context.signal.throwIfAborted();
    noteUntyped(plan, workspace, state);
    this.analysis = {
      workspace,
      changes,
      plan,
      explainer: new Explainer(changes, plan.statements, workspace),
    };
    this.titles.clear();
    this.nameCauses();
    return this.analysis;
  }

  /** Gives each error that a change explains that change as its cause. */
  nameCauses(): void {
    const { state, titles } = this;
    const explainer = this.analysis?.explainer;
    if (!explainer) return;
    const known = new Map(titles);
    for (const error of listErrorsOf(getLatest(state).checked)) {
      if (error.cause !== undefined || error.path === undefined || error.category === 'format') continue;
      const change = known.has(error.id) ? undefined : explainer.explain(toFailure(error));
      if (change) this.keepForBrief(change);
      error.cause = known.get(error.id) ?? change?.title;
      titles.set(error.id, titles.get(error.id) ?? error.cause);
    }
    for (const { carried, mended } of listEdits(state))
      for (const error of carried ? mended : []) {
        const isCarried = (title?: string) => carried?.some((change) => change.title === title);
        const guess = error.cause ?? explainer.guess(toFailure(error))?.title;
        error.cause = isCarried(guess) ? guess : carried?.[0]?.title;
      }
  }

  keepForBrief({ title }: ApiChange): void {
    const { changes } = this.state.library;
    const alike = this.analysis?.changes.filter((change) => change.title === title) ?? [];
    changes[title] ??= {
      before: alike.map(({ before }) => before),
      after: alike.flatMap(({ after }) => after),
      doubt: alike.filter(isRefactoring).find(({ doubt }) => doubt)?.doubt,
    };
  }

  /** Notes the names that the errors quote or stand beside, and says whether any that they quote is new. */
  private noteNames(errors: readonly ErrorSite[]): boolean {
    const quoted = errors.flatMap(({ message }) => [...listQuotedNames(message)]);
    const isNew = quoted.some((name) => !this.names.has(name));
    const written = [...groupBy(errors, ({ path }) => path)].flatMap(([path, ofFile]) => {
      const lines = splitLines(path && readIfThere(join(this.step.workspace, path)));
      return ofFile.flatMap(({ line = 0 }) => listWords(lines[line - 1] ?? ''));
    });
    for (const name of [...quoted, ...written]) this.names.add(name);
    return isNew;
  }

  /** A linter's complaints are no reason to start a compiler, unless they name the change. */
  private pickDue(changes: readonly ApiChange[], errors: readonly ErrorSite[]): Refactoring[] {
    const { tried } = this.state.library;
    this.mayBeBroken ||= errors.some(({ category }) => category !== 'lint' && category !== 'format');
    const quoted = new Set(errors.flatMap(({ message }) => [...listQuotedNames(message)]));
    // If no check has objected to any call, the calls may well be meant not to wait.
    this.missesAwait ||= errors.some(({ message }) => message.includes('Promise'));
    return changes
      .filter(isRefactoring)
      .filter(({ doubt }) => doubt !== 'became-async' || this.missesAwait)
      .filter(({ title }) => !tried.includes(title))
      .filter(
        ({ call, before, isDeprecation }) =>
          quoted.has(before.name) || (!isDeprecation && (this.mayBeBroken || call)),
      );
  }
}

/** An old name that still works is replaced only if a check objects to it. */
function matchWanted(errors: readonly ErrorSite[]): (change: Refactoring, paths: string[]) => boolean {
  return ({ isDeprecation, before }, paths) =>
    !isDeprecation ||
    errors.some(
      ({ path = '', message }) => paths.includes(path) && listQuotedNames(message).has(before.name),
    );
}

function toFailure({ path = '', line, message, code = '' }: ErrorSite) {
  return { path, line, message, isOfTypes: /^(TS|NG)\d+$/.test(code) };
}
