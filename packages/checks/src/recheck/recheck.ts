// Brings what is known of the checks up to the tree as it stands, with as few of them as will do.
import { lastProjectGraph } from '#disk';
import type { ErrorSite } from '../errors/sites';
import type { Round } from '../round/round';
import type { CheckedTree } from './checked-tree';
import { compareErrors, type Comparison, noteHiddenErrors } from './compare';
import { LineMap } from './line-map';
import { presumeResults } from './presume';
import { checkAll, type Checking, checkSome, mergeScreen } from './run-checks';
import { chooseScreen } from './screen';
import { screenWarm } from './warm-screen';

export interface RecheckRequest {
  addressed: readonly ErrorSite[];
  mayMendElsewhere: boolean;
  /** `thorough` looks at each addressed error, and `everything` runs all that is owed. */
  depth: 'screen' | 'thorough' | 'everything';
}

export interface Recheck {
  checked: CheckedTree;
  comparison: Comparison;
  lines: LineMap;
  /** The paths that a sync changed. */
  synced: string[];
}

export async function recheck(before: CheckedTree, request: RecheckRequest, round: Round): Promise<Recheck> {
  const { site } = round;
  const { tree } = site;
  const { addressed, mayMendElsewhere, depth } = request;
  const lines = new LineMap(tree.changes(before.mark, tree.takeSnapshot()), round.site);
  const presumption = presumeResults(
    before,
    { lines, addressed, mayMendElsewhere },
    lastProjectGraph(site.workspace, site.context.env),
  );
  const screen = chooseScreen(presumption, { addressed, isThorough: depth === 'thorough' }, round);
  const conclude = ({ checked, synced }: Pick<Checking, 'checked' | 'synced'>) => ({
    ...compareWith(before, checked, round),
    synced,
  });
  if (depth === 'everything' || screen.type === 'everything') return conclude(await checkAll(round, before));

  const known = presumption.results;
  const chosen = screen.results;
  const screened = await screenWarm(chosen, before, round);
  const warm = screened && conclude({ checked: mergeScreen(known, chosen, screened), synced: [] });
  // Only the real check may speak against an edit.
  if (warm?.comparison.isGain && warm.comparison.fresh.length === 0) {
    round.context.logger.debug('the edit was screened by a warm TypeScript');
    return warm;
  }
  const isEveryCheck = chosen.length === known.length;
  return conclude(await (isEveryCheck ? checkAll(round, before) : checkSome(round, known, chosen)));
}

export function compareWith(before: CheckedTree, after: CheckedTree, round: Round): Omit<Recheck, 'synced'> {
  const lines = new LineMap(round.site.tree.changes(before.mark, after.mark), round.site);
  const comparison = compareErrors(before, after, lines);
  const results = noteHiddenErrors(before, after.results);
  const hidesErrors = comparison.hidesErrors || (before.hidesErrors && comparison.mended.length === 0);
  return { checked: { ...after, results, hidesErrors }, comparison, lines };
}
