// Lessons wait with their run, until it is known whether its edits are kept.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Change, listFiles } from '#core';
import {
  checkVersion,
  fileNameOf,
  listFolder,
  normaliseText,
  readFileText,
  replaceFile,
  runFolder,
  type WorkspacePaths,
} from '#disk';
import { type CounterExample, note, type Problem, type Tally, type WorkflowFix } from '#learning';
import { fitsError, isSameEdit, type Rule } from '#rules';
import { shareRules } from '../rules/book';
import { getCauseKey } from '../state/causes';
import type { Repair } from '../state/proposal';
import { listEdits } from '../state/queries';
import type { RepairState } from '../state/state';
import type { RepairStep } from '../state/step';
import { getScrubber, useLearning } from '../state/workspace';
import { getEvent } from './instincts';

const VERSION = 1;
const LARGEST_TAUGHT = 256 * 1024;

interface HeldLessons {
  version: number;
  entries: (WorkflowFix | Tally | CounterExample)[];
}

export function holdLessons({ state, step }: Repair): void {
  const { context, place } = step;
  const { helped, counterExamples } = state.experience;
  const id = getEvent(step);
  const lessons = listEdits(state).flatMap((edit) => (edit.mended.length > 0 ? edit.lessons : []));
  const standing = listStandingRules(state);
  shareRules(standing, step);
  // A rule goes with one lesson, or its examples would count twice.
  const unclaimed = new Set(standing);
  const claimRules = ({ diagnostics }: Problem) =>
    standing.filter((rule) => diagnostics.some((site) => fitsError(rule, site)) && unclaimed.delete(rule));
  const fixes = lessons.map(({ problem, changes, shown }, index): WorkflowFix => ({
    type: 'repair',
    id: index === 0 ? id : `${id}:${index}`,
    at: Date.now(),
    problem,
    changes: changes
      .filter((change) => listFiles([change]).length > 0)
      .map((change) => readTexts(change, step)),
    rules: claimRules(problem),
    shown,
  }));
  const tallies: Tally[] = helped.length > 0 ? [{ type: 'helped', id, instincts: helped }] : [];
  const held: HeldLessons = { version: VERSION, entries: [...fixes, ...tallies, ...counterExamples] };
  const file = join(findFolder(place, context.runId), `${fileNameOf(context.taskId)}.json`);
  if (held.entries.length === 0) rmSync(file, { force: true });
  else useLearning(step, () => replaceFile(file, JSON.stringify(held)));
}

/** The edits of this run are in the user's tree. */
export function teachFrom(place: WorkspacePaths, runId: string): void {
  const folder = findFolder(place, runId);
  for (const file of listFolder(folder).map((name) => join(folder, name))) {
    useLearning({ place }, (paths) => {
      const { version, entries } = JSON.parse(readFileText(file)) as HeldLessons;
      checkVersion(version, VERSION, file);
      for (const entry of entries) note(paths, entry);
      rmSync(file);
    });
  }
}

/** The user has taken back these runs, so nothing that they have taught or used comes back unread. */
export function unteach(place: WorkspacePaths, runIds: readonly string[]): void {
  for (const runId of runIds.filter((id) => existsSync(findFolder(place, id))))
    useLearning({ place }, (paths) => note(paths, { type: 'rollback', runId, at: Date.now() }));
}

/** None whose drafts were corrected or left unread, and none for a cause whose sites differ. */
function listStandingRules(state: RepairState): Rule[] {
  const { rules, withdrawn, differing } = state.experience;
  const fallen = [...withdrawn, ...state.offers.flatMap(({ drafts }) => drafts?.rules ?? [])];
  const sites = listEdits(state).flatMap(({ examples = [] }) => examples.flatMap((example) => example.sites));
  const unruly = differing.length > 0 ? sites.filter((site) => differing.includes(getCauseKey(site))) : [];
  return rules
    .filter(
      (rule) =>
        !fallen.some((edit) => isSameEdit(edit, rule)) && !unruly.some((site) => fitsError(rule, site)),
    )
    .map(({ isStated, ...rule }) => rule);
}

function readTexts({ path, ...sides }: Change, step: RepairStep): WorkflowFix['changes'][number] {
  const before = step.tree.text(sides.before);
  const after = step.tree.text(sides.after);
  const isText = (text = '') => text.length < LARGEST_TAUGHT && !text.includes('\0');
  const clean = (text?: string) => text && getScrubber(step).text(normaliseText(text));
  return isText(before) && isText(after) ? { path, before: clean(before), after: clean(after) } : { path };
}

function findFolder({ stateDir }: WorkspacePaths, runId: string): string {
  return join(runFolder(stateDir, runId), 'lessons');
}
