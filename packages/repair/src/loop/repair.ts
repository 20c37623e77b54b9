import { checkFirst, isGreen, listErrorsOf } from '#checks';
import type { TaskOutcome } from '#core';
import { Honesty } from '../accept/honesty';
import { Branch } from '../branch/branch';
import { Generators } from '../generated/generators';
import { createProposers } from '../proposers';
import { LibraryChanges } from '../refactorings/library-changes';
import { SiteTypes } from '../rules/site-types';
import type { Repair } from '../state/proposal';
import { type RepairState, startState } from '../state/state';
import type { RepairSettings, RepairStep } from '../state/step';
import { readState } from '../state/stored-state';
import { concludeFailure, concludeSuccess } from './conclude';
import { nextStep } from './next-step';
import { perform } from './perform';
import { noteFailedProjects } from './stages';

/** Makes checks pass: by the means that cost no call first, and then by each agent in turn. */
export async function runRepair(settings: RepairSettings, step: RepairStep): Promise<TaskOutcome> {
  const startedAt = Date.now();
  const state = step.resumption ? readState(step.resumption.carried, step) : await checkAtStart(step);
  const start = state.stages[0].checked;
  const { base } = step.job;
  const repair: Repair = {
    step,
    settings,
    state,
    startedAt,
    honesty: new Honesty(isGreen(start) ? [] : start.results, settings.allow ?? [], step),
    types: new SiteTypes(step),
    generators: new Generators(step),
    library: new LibraryChanges(state, step),
    branch: base === undefined || isGreen(start) ? undefined : new Branch(base, step),
  };
  noteFailedProjects(state, listErrorsOf(start));
  const proposers = createProposers(repair);

  for (;;) {
    step.context.signal.throwIfAborted();
    repair.library.nameCauses();
    const next = nextStep(state, settings);
    if (next.type === 'succeed') return concludeSuccess(repair);
    if (next.type === 'give-up') return concludeFailure(next.reason, repair);
    await perform(next, repair, proposers);
  }
}

/** Whether the checks pass on the tree as it stands. */
export async function passesChecks(step: RepairStep): Promise<boolean> {
  return isGreen((await checkFirst(step.round)).checked);
}

async function checkAtStart(step: RepairStep): Promise<RepairState> {
  const { checked, synced, hasPruned } = await checkFirst(step.round);
  const state = startState(checked);
  if (synced.length > 0) state.preparedBy = '`nx sync`';
  if (hasPruned) state.preparedBy = '`eslint --prune-suppressions`';
  return state;
}
