// The output "causes": what was broken, and who mended it.
import { type ErrorSite, listErrorsOf } from '#checks';
import { groupBy } from '#disk';
import { findBearing } from '../brief/bearing';
import { SiteWriter } from '../brief/sites';
import { groupByCause } from '../state/causes';
import type { Repair } from '../state/proposal';
import { type Editor, getLatest, listEdits } from '../state/state';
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

export interface ReportedCause {
  title: string;
  errors: number;
  /** How many places a refactoring has edited, whether or not they had an error. */
  places?: number;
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
export function reportCauses({ state, step, branch }: Repair): ReportedCause[] {
  const passing = new Set([
    ...state.stages.slice(1).flatMap(({ caused }) => caused.map(({ id }) => id)),
    ...state.chance.flaky,
  ]);
  const menders = new Map(
    listEdits(state).flatMap((edit, index) =>
      edit.mended.map((error) => [error, { ...edit, index }] as const),
    ),
  );
  const mended = [...menders.keys()].filter(({ id }) => !passing.has(id));
  const writer = new SiteWriter(step.workspace);

  const causes = groupByCause([...mended, ...listErrorsOf(getLatest(state).checked)], readGraph(step));
  const carried = groupBy(
    listEdits(state).flatMap(({ by, carried: changes = [] }) => changes.map((change) => ({ ...change, by }))),
    ({ title }) => title,
  );
  const silent = [...carried.keys()].filter((title) => !causes.some((cause) => cause.title === title));
  const silentCauses = silent.map((title) => ({ title, errors: [], projects: [] }));
  return [...causes, ...silentCauses].map(({ title, errors, projects }, position) => {
    const refactorings = carried.get(title) ?? [];
    const edits = errors
      .flatMap((error) => menders.get(error) ?? [])
      .sort((left, right) => left.index - right.index);
    const shares: ReportedCause['mended'] = { fixers: 0, rules: 0, agents: 0 };
    for (const [editor, made] of groupBy(edits, (edit) => edit.editor)) shares[SHARES[editor]] = made.length;
    const left = errors.length - edits.length;
    const sites = spreadOverFiles(errors);
    const bearing =
      branch && position < MOST_TRACED && findBearing({ errors: sites, branch, writer, room: 1 }, step);
    return {
      title,
      errors: errors.length,
      places:
        refactorings.length > 0 ? refactorings.reduce((total, { places }) => total + places, 0) : undefined,
      projects: [...new Set([...projects, ...refactorings.flatMap((change) => change.projects)])],
      sites: sites.map(publishSite),
      mended: edits.length + refactorings.length > 0 ? shares : undefined,
      left,
      by: left === 0 || edits.length === 0 ? (edits.at(-1) ?? refactorings.at(-1))?.by : undefined,
      commit: bearing ? branch.listSubjects(bearing.paths.slice(0, 1)).at(0) : undefined,
    };
  });
}

/** As in "by claude, attempt 1", or "40 by rules, 2 by agents" where that says more. */
export function describeMenders({ mended, by }: Pick<ReportedCause, 'mended' | 'by'>): string {
  const shares = Object.entries(mended ?? {}).filter(([, errors]) => errors > 0);
  const isOneHand = by !== undefined && shares.length <= 1 && (mended?.rules ?? 0) <= 1;
  return isOneHand ? `by ${by}` : shares.map(([who, errors]) => `${errors} by ${who}`).join(', ');
}

export function publishSite({ id, category, cause, ...site }: ErrorSite): ReportedSite {
  return site;
}

function spreadOverFiles(errors: ErrorSite[]): ErrorSite[] {
  const firsts = [...groupBy(errors, ({ path, check }) => path ?? check).values()].map(([first]) => first);
  return [...new Set([...firsts.slice(0, MOST_SITES), ...errors.slice(0, MOST_SITES)])].slice(0, MOST_SITES);
}
