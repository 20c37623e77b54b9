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
const SHARES = { fixer: 'fixers', rule: 'rules', agent: 'agents' } as const satisfies Record<Editor, string>;

export type ReportedSite = Omit<ErrorSite, 'id' | 'category'>;

export interface ReportedCause {
  title: string;
  errors: number;
  projects: string[];
  /** A few of its errors. */
  sites: ReportedSite[];
  /** How many of its errors each kind of editor has mended, and how many are left. */
  mended?: Record<(typeof SHARES)[Editor], number>;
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
  return causes.map(({ title, errors, projects }, position) => {
    const edits = errors
      .flatMap((error) => menders.get(error) ?? [])
      .sort((left, right) => left.index - right.index);
    const shares = { fixers: 0, rules: 0, agents: 0 };
    for (const { editor } of edits) shares[SHARES[editor]]++;
    const left = errors.length - edits.length;
    const sites = spreadOverFiles(errors);
    const bearing =
      branch && position < MOST_TRACED && findBearing({ errors: sites, branch, writer, room: 1 }, step);
    return {
      title,
      errors: errors.length,
      projects,
      sites: sites.map(publishSite),
      mended: edits.length > 0 ? shares : undefined,
      left,
      by: left === 0 ? edits.at(-1)?.by : undefined,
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

export function publishSite({ id, category, ...site }: ErrorSite): ReportedSite {
  return site;
}

function spreadOverFiles(errors: ErrorSite[]): ErrorSite[] {
  const firsts = [...groupBy(errors, ({ path, check }) => path ?? check).values()].map(([first]) => first);
  return [...new Set([...firsts.slice(0, MOST_SITES), ...errors.slice(0, MOST_SITES)])].slice(0, MOST_SITES);
}
