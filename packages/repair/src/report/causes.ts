// The output "causes": what was broken, and who mended it.
import { type ErrorSite, listErrorsOf } from '#checks';
import { groupBy } from '#disk';
import { findBearing } from '../brief/bearing';
import { SiteWriter } from '../brief/sites';
import { type Cause, groupByCause } from '../state/causes';
import type { Repair } from '../state/proposal';
import { getLatest, listEdits } from '../state/queries';
import type { Editor, Grade, Maker, RepairState } from '../state/state';
import type { RepairStep } from '../state/step';
import { readGraph } from '../state/workspace';

const MOST_SITES = 10;
/** To look for the commit of more would take longer than anyone reads. */
const MOST_TRACED = 15;
const SHARES = {
  fixer: 'fixers',
  refactoring: 'refactorings',
  rule: 'rules',
  agent: 'agents',
} as const satisfies Record<Editor, string>;

export type ReportedSite = Omit<ErrorSite, 'id' | 'category' | 'cause'>;

export type EditCounts = Partial<Record<Grade, number>>;

export interface ReportedCause {
  title: string;
  errors: number;
  /** How many places a refactoring has edited, whether or not they had an error. */
  places?: number;
  /** And how many in comments and documents. */
  mentions?: number;
  edits?: EditCounts;
  projects: string[];
  /** A few of its errors. */
  sites: ReportedSite[];
  /** How many of its errors each kind of editor has mended, and how many are left. */
  mended?: Partial<Record<(typeof SHARES)[Editor], number>>;
  left: number;
  /** Who mended its last error. */
  by?: string;
  /** The subject of the branch's commit that bears on it most. */
  commit?: string;
}

/** An error that one edit caused and another mended was never the user's. */
export function listCauses(state: RepairState, step: RepairStep): Cause[] {
  const passing = new Set([
    ...state.stages.slice(1).flatMap(({ caused }) => caused.map(({ id }) => id)),
    ...state.chance.flaky,
  ]);
  const mended = [...new Set(listEdits(state).flatMap((edit) => edit.mended))].filter(
    ({ id }) => !passing.has(id),
  );
  return groupByCause([...mended, ...listErrorsOf(getLatest(state).checked)], readGraph(step));
}

export function countEdits(makers: readonly Maker[]): EditCounts | undefined {
  const counts: EditCounts = {};
  for (const { grade, edits = 0 } of makers) if (grade) counts[grade] = (counts[grade] ?? 0) + edits;
  return Object.keys(counts).length > 0 ? counts : undefined;
}

export function reportCauses(makers: readonly Maker[], repair: Repair): ReportedCause[] {
  const { state, step } = repair;
  const menders = new Map(
    listEdits(state).flatMap((edit, index) =>
      edit.mended.map((error) => [error, { ...edit, index }] as const),
    ),
  );
  const writer = new SiteWriter(step.workspace);
  const causes = listCauses(state, step);
  const makersByCause = groupBy(makers, ({ cause }) => cause);
  const carried = groupBy(
    listEdits(state).flatMap(({ by, carried: changes = [] }) => changes.map((change) => ({ ...change, by }))),
    ({ title }) => title,
  );
  const silent = [...carried.keys()].filter((title) => !causes.some((cause) => cause.title === title));
  const silentCauses = silent.map((title) => ({ key: title, title, errors: [], projects: [] }));
  return [...causes, ...silentCauses].map(({ key, title, errors, projects }, position) => {
    const refactorings = carried.get(title) ?? [];
    const edits = errors
      .flatMap((error) => menders.get(error) ?? [])
      .sort((left, right) => left.index - right.index);
    const shares: ReportedCause['mended'] = { fixers: 0, rules: 0, agents: 0 };
    for (const [editor, made] of groupBy(edits, (edit) => edit.editor)) shares[SHARES[editor]] = made.length;
    const left = errors.length - edits.length;
    const sites = spreadOverFiles(errors);
    return {
      title,
      errors: errors.length,
      places:
        refactorings.length > 0 ? refactorings.reduce((total, { places }) => total + places, 0) : undefined,
      mentions: refactorings.reduce((total, { mentions = 0 }) => total + mentions, 0) || undefined,
      edits: countEdits(makersByCause.get(key) ?? []),
      projects: [...new Set([...projects, ...refactorings.flatMap((change) => change.projects)])],
      sites: sites.map(publishSite),
      mended: edits.length + refactorings.length > 0 ? shares : undefined,
      left,
      by: left === 0 || edits.length === 0 ? (edits.at(-1) ?? refactorings.at(-1))?.by : undefined,
      commit: position < MOST_TRACED ? findCommit({ title, sites }, writer, repair) : undefined,
    };
  });
}

/** The latest that changed the cause's declaration, or else the file that bears on its errors most. */
function findCommit(
  { title, sites }: { title: string; sites: ErrorSite[] },
  writer: SiteWriter,
  { state, step, branch }: Repair,
): string | undefined {
  if (!branch) return undefined;
  const { before = [], after = [] } = state.library.changes[title] ?? {};
  const declaring = [...before, ...after].map(({ path }) => path);
  const paths = declaring.some((path) => branch.paths.has(path))
    ? declaring
    : findBearing({ errors: sites, branch, writer, room: 1 }, step).paths.slice(0, 1);
  return branch.listSubjects(paths).at(0);
}

export function publishSite({ id, category, cause, ...site }: ErrorSite): ReportedSite {
  return site;
}

function spreadOverFiles(errors: ErrorSite[]): ErrorSite[] {
  const firsts = [...groupBy(errors, ({ path, check }) => path ?? check).values()].map(([first]) => first);
  return [...new Set([...firsts.slice(0, MOST_SITES), ...errors.slice(0, MOST_SITES)])].slice(0, MOST_SITES);
}
