// Brings what is known of the checks up to the tree as it stands, with as few of them as will do.
import { lastProjectGraph } from '#disk';
import type { ErrorSite } from '../errors/sites';
import type { Round } from '../round/round';
import type { CheckedTree } from './checked-tree';
import { compareErrors, type Comparison, noteHiddenErrors } from './compare';
import { LineMap } from './line-map';
import { presumeResults } from './presume';
import { checkAll, checkSome } from './run-checks';
import { chooseScreen } from './screen';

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
  const checking =
    depth === 'everything' || screen.type === 'everything'
      ? await checkAll(round, before)
      : await checkSome(round, presumption.results, screen.results);
  return { ...compareWith(before, checking.checked, round), synced: checking.synced };
}

export function compareWith(before: CheckedTree, after: CheckedTree, round: Round): Omit<Recheck, 'synced'> {
  const lines = new LineMap(round.site.tree.changes(before.mark, after.mark), round.site);
  const comparison = compareErrors(before, after, lines);
  const results = noteHiddenErrors(before, after.results);
  const hidesErrors = comparison.hidesErrors || (before.hidesErrors && comparison.mended.length === 0);
  return { checked: { ...after, results, hidesErrors }, comparison, lines };
}
