// Carries the library's own refactorings to its callers: first those that are proved, and later the drafts.
import { type ErrorSite, isStatic, ownerOf } from '#checks';
import type { Change } from '#core';
import { groupBy } from '#disk';
import type { Plan, PlannedFile, Refactoring } from '#refactor';
import { count } from '#terminal';
import { REFACTORING } from '../drafts/draft';
import { learnFromBranch } from '../refactorings/examples';
import type { Analysis } from '../refactorings/library-changes';
import { followEdit } from '../refactorings/untyped';
import { signLines } from '../report/makers';
import { type Hunk, listHunks } from '../rules/hunks';
import type { Carried } from '../state/library';
import type { Proposal, Proposer, Repair } from '../state/proposal';
import { listOpenErrors } from '../state/queries';
import type { Draft } from '../state/state';
import { readGraph, toTreePath } from '../state/workspace';

type Grade = 'proved' | 'drafted';
type FileHunk = Hunk<{ change: Refactoring; isMention?: boolean }> & { path: string; title: string };

export function proposeRefactorings(
  repair: Repair,
): Record<'refactorings' | 'drafted-refactorings', Proposer> {
  const { library, state, step } = repair;
  /** The plans that have had their turn, in each grade. */
  const proposed = { proved: new WeakSet<Plan>(), drafted: new WeakSet<Plan>() };
  return {
    async refactorings() {
      if (step.site.readOnly) return warnOfSilentUses(repair);
      for await (const analysis of library.analyse()) {
        await learnFromBranch(analysis, repair);
        const proposal = proposed.proved.has(analysis.plan)
          ? undefined
          : toProposal(analysis, 'proved', repair);
        proposed.proved.add(analysis.plan);
        if (proposal) return proposal;
      }
      return undefined;
    },
    async 'drafted-refactorings'() {
      if (step.site.readOnly || state.offers.some(({ drafts }) => drafts)) return undefined;
      for await (const planned of library.analyse()) {
        const files = proposed.drafted.has(planned.plan) ? [] : listFiles(planned.plan, 'drafted');
        const isOutdated = files.some(({ path, proved }) => planned.workspace.read(path) !== proved.text);
        const analysis = isOutdated ? await library.plan(planned.base, planned.changes) : planned;
        if (!analysis || files.length === 0) continue;
        for (const plans of Object.values(proposed)) plans.add(analysis.plan);
        const plan = isOutdated ? withNothingProved(analysis.plan) : analysis.plan;
        const proposal = toProposal({ ...analysis, plan }, 'drafted', repair);
        if (proposal) return proposal;
      }
      return undefined;
    },
  };
}

/** Where the checks fail, the heal that follows will look. */
async function warnOfSilentUses({ library, state, step }: Repair): Promise<undefined> {
  if (listOpenErrors(state).length > 0) return;
  for await (const { plan } of library.analyse())
    for (const title of new Set(
      plan.files.flatMap(({ drafted }) => drafted.edits.map(({ change }) => change.title)),
    ))
      step.context.logger.warn(
        `It seems that ${title}, and some callers have not followed. A heal would edit them.`,
      );
}

function listFiles({ files }: Plan, grade: Grade): PlannedFile[] {
  return files.filter((file) => file[grade].text !== readStart(file, grade));
}

function readStart({ original, proved }: PlannedFile, grade: Grade): string {
  return grade === 'proved' ? original : proved.text;
}

function withNothingProved(plan: Plan): Plan {
  return {
    ...plan,
    files: plan.files.map((file) => ({ ...file, proved: { text: file.original, edits: [] } })),
  };
}

function toProposal({ plan, base }: Analysis, grade: Grade, repair: Repair): Proposal | undefined {
  const { state, step, library } = repair;
  const planned = listFiles(plan, grade);
  if (planned.length === 0) return undefined;
  const mark = step.tree.takeSnapshot();
  const files = planned.flatMap((file) => {
    const before = step.tree.entryAt(mark, toTreePath(file.path, step));
    // The user may have saved it meanwhile.
    return before?.type === 'file' && step.tree.text(before) === readStart(file, grade)
      ? { ...file, before }
      : [];
  });
  if (files.length === 0) return undefined;

  const hunks = files.flatMap((file) => listFileHunks(file, grade));
  const carried = listCarried(hunks, grade, repair);
  const titles = new Set<string | undefined>(carried.map(({ title }) => title));
  const later =
    grade === 'proved' ? listFiles(plan, 'drafted').flatMap((file) => listFileHunks(file, 'drafted')) : [];
  const finished = carried.filter(({ title }) => !later.some((hunk) => hunk.title === title));
  state.library.tried.push(...finished.map(({ title }) => `${base.commit} ${title}`));
  for (const { edits } of hunks) for (const { change } of edits) library.keepForBrief(change);

  const ofCode = hunks.filter(({ edits }) => edits.some(({ isMention }) => !isMention));
  const paths = new Set<string | undefined>(ofCode.map(({ path }) => path));
  const isAddressed = ({ cause, path, category }: ErrorSite) =>
    cause === undefined ? paths.has(path) && category !== 'lint' && category !== 'format' : titles.has(cause);
  const errors = listOpenErrors(state);
  const mayBeAll =
    later.length === 0 && errors.every((error) => isAddressed(error) || !isStatic(error.category));
  const changes = step.tree.rewrite(
    files.map((file) => ({ path: toTreePath(file.path, step), before: file.before, text: file[grade].text })),
  );
  const by = grade === 'proved' ? 'refactoring' : 'drafted refactoring';
  for (const change of carried)
    step.context.logger.info(
      `${grade === 'proved' ? 'editing' : 'drafting'} ${count(countPlaces(change), 'place')}: ${change.title}`,
    );
  return {
    by,
    editor: 'refactoring',
    changes,
    addressed: errors.filter(isAddressed),
    carried,
    rules: [...groupBy(hunks, ({ title }) => title)].map(([title, ofChange]) => ({
      by: `${by}, as ${title}`,
      cause: title,
      edits: countPlaces(carried.find((change) => change.title === title)),
      lines: [...groupBy(ofChange, ({ path }) => toTreePath(path, step))].map(([path, ofFile]) => ({
        path,
        signed: ofFile.flatMap(signLines),
      })),
    })),
    drafts: grade === 'drafted' ? listDrafts(hunks, changes, repair) : undefined,
    depth: mayBeAll ? 'everything' : 'screen',
    // A guess from a package's declarations must not hide the real errors behind more of its own.
    isHarmful: ({ comparison: { fresh, mended } }) =>
      fresh.length > mended.length &&
      hunks.some(({ edits }) => edits.some(({ change }) => change.doubt === 'declarations-only')),
    hear(verdict) {
      if (verdict.type !== 'kept') return void state.library.undone.push(...carried);
      state.failedProjects = [
        ...new Set([...state.failedProjects, ...carried.flatMap(({ projects }) => projects)]),
      ];
      for (const [path, ofFile] of groupBy(hunks, (hunk) => hunk.path))
        followEdit(state.library.untyped, path, ofFile);
    },
  };
}

/** A line that two changes have edited is the first's. Of a draft's, it is that of a change in doubt. */
function listFileHunks(file: PlannedFile, grade: Grade): FileHunk[] {
  const { text, edits } = file[grade];
  const placed = edits.map(({ change, isMention, ...to }) => ({ change, isMention, to, further: [] }));
  return listHunks({ original: readStart(file, grade), text, edits: placed }).map((hunk) => {
    const changes = hunk.edits.map(({ change }) => change);
    const change = changes.find(({ doubt }) => doubt) ?? changes[0];
    if (!change) throw new Error(`No change has made the edit to ${file.path}.`);
    return { ...hunk, path: file.path, title: change.title };
  });
}

function listCarried(hunks: readonly FileHunk[], grade: Grade, { step }: Repair): Carried[] {
  const graph = readGraph(step);
  const titled = hunks.flatMap(({ path, title, edits }) => {
    const shown = grade === 'proved' ? edits : edits.filter(({ change }) => change.doubt);
    return [...new Set([title, ...shown.map(({ change }) => change.title)])].map((found) => ({
      path,
      title: found,
      isMention: edits.every(({ isMention }) => isMention),
    }));
  });
  return [...groupBy(titled, ({ title }) => title)].map(([title, edited]) => {
    const places = edited.filter(({ isMention }) => !isMention);
    const projects = [...new Set(places.map(({ path }) => path))].flatMap(
      (path) => ownerOf(graph, path)?.name ?? [],
    );
    return {
      title,
      places: places.length,
      mentions: edited.length - places.length || undefined,
      projects: [...new Set(projects)].sort(),
      isDraft: grade === 'drafted',
    };
  });
}

function countPlaces({ places = 0, mentions = 0 }: Partial<Carried> = {}): number {
  return places + mentions;
}

function listDrafts(hunks: readonly FileHunk[], changes: readonly Change[], { step }: Repair): Draft[] {
  const entries = new Map(changes.map(({ path, after }) => [path, after]));
  return hunks.map(({ path, title, start, removed, added }) => ({
    path: toTreePath(path, step),
    entry: entries.get(toTreePath(path, step)),
    start,
    end: start + added.length,
    removed,
    written: [],
    isFurther: false,
    rules: [{ code: REFACTORING, before: title, after: '' }],
    causes: [title],
    message: '',
    status: 'due',
  }));
}
