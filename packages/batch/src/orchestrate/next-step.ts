// What an invocation does next. This decides, and `perform.ts` acts.
import type { ProjectState, Suspicion } from '../state/project-state';

/** All that the decision needs to know of a project. */
export interface ProjectFacts {
  id: string;
  /** The projects of a stage are proposed on one tree, which has the edits of the earlier stages. */
  stage: number;
  /** The projects without whose edits it cannot go on. */
  buildsOn: string[];
  state: ProjectState['name'];
  isCached: boolean;
  /** Its checks have yet to run on the tree as it is now. */
  owesChecks: boolean;
  suspicion?: Suspicion;
  /** Its edits have just gone into the tree. */
  isLastEditor: boolean;
}

export type NextStep =
  | { type: 'propose'; ids: string[] }
  | { type: 'work'; id: string }
  | { type: 'apply'; id: string }
  | { type: 'recover'; id: string }
  | { type: 'fail-for-need'; id: string; need: string }
  | { type: 'check-together'; ids: string[] }
  | { type: 'take-out' }
  | { type: 'try-suspect'; id: string }
  | { type: 'check-watched'; editor: string; ids: string[] }
  | { type: 'done' };

/** The projects come in graph order. */
export function nextStep(projects: readonly ProjectFacts[]): NextStep {
  const refused = projects.find(({ state }) => state === 'refused');
  if (refused) return { type: 'recover', id: refused.id };
  return nextInSearch(projects) ?? nextInStages(projects);
}

/** Finds whose edits break a check: all come out, and go back one by one while that check is watched. */
function nextInSearch(projects: readonly ProjectFacts[]): NextStep | undefined {
  if (projects.some(({ suspicion }) => suspicion === 'failing')) return { type: 'take-out' };

  const editor = projects.find(({ isLastEditor }) => isLastEditor);
  const watched = projects.filter((one) => one.suspicion === 'watched' && one !== editor && !isOpen(one));
  if (editor && watched.length > 0) return { type: 'check-watched', editor: editor.id, ids: idsOf(watched) };

  // A suspect's own edits go back first, a dependent's before its library's, so that they are not blamed for the others'.
  const suspects = projects.filter(({ suspicion }) => suspicion === 'suspect').reverse();
  const ready = suspects.find((one) => !isOpen(one));
  if (ready) return { type: 'try-suspect', id: ready.id };
  const first = suspects.find(({ state, buildsOn }) => state === 'proposed' && buildsOn.length === 0);
  return first && { type: 'apply', id: first.id };
}

function nextInStages(projects: readonly ProjectFacts[]): NextStep {
  const states = new Map(projects.map(({ id, state }) => [id, state]));
  const open = projects.filter(isOpen);
  for (const { id, buildsOn } of open) {
    const need = buildsOn.find((other) => states.get(other) === 'failed');
    if (need) return { type: 'fail-for-need', id, need };
  }

  const ready = open.filter(({ buildsOn }) => buildsOn.every((need) => states.get(need) === 'standing'));
  const stage = Math.min(...ready.map((one) => one.stage));
  const current = ready.filter((one) => one.stage === stage);
  const owing = projects.filter(({ owesChecks }) => owesChecks);
  const hasBegun = projects.some((one) => one.stage === stage && one.state !== 'new');
  // Nothing is built on edits that have not passed their checks.
  if (!hasBegun && owing.length > 0) return { type: 'check-together', ids: idsOf(owing) };

  const cached = current.filter(({ state, isCached }) => state === 'new' && isCached);
  if (cached.length > 0) return { type: 'propose', ids: idsOf(cached) };
  const [next] = current;
  if (!next) return { type: 'done' };
  return { type: next.state === 'new' ? 'work' : 'apply', id: next.id };
}

function isOpen({ state }: ProjectFacts): boolean {
  return state === 'new' || state === 'proposed';
}

function idsOf(projects: readonly ProjectFacts[]): string[] {
  return projects.map(({ id }) => id);
}
