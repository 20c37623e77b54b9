// Whether a repair's cost follows its causes, and a `foreach`'s its items. The agent and the checks are scripts.
import { defineBenchmark } from 'nx-knack/bench';
import { check, inTurn, ratio } from './figures.mjs';
import { renamedProperty } from './repair/faults.mjs';
import { listSources, runRepair, runTask } from './repair/run-task.mjs';

const repair = (siteCount) => runRepair(renamedProperty(siteCount), { patience: 2 });

export const sites = defineBenchmark({
  ...inTurn(1, 0),
  cases: {
    small: () => {
      const used = repair(500);
      check(used.rounds === 3, 'three runs of the checks for 500 sites');
      return used;
    },
    large: () => {
      const used = repair(5000);
      check(used.rounds === 3, 'three runs of the checks for 5,000 sites');
      check(used.megabytes <= 500, `at most 500 MB, and not ${used.megabytes}`);
      return used;
    },
  },
  figures: (ms) => [
    ratio('CPU time for a site, with 5,000 against 500', ms.large / ms.small / 10, { atMost: 1 }),
  ],
});

/** The tree has 20 files in each folder, and the items are the files that `files` matches. */
const each = (count, files, more) => () =>
  runTask(
    listSources(count, () => ''),
    { run: 'echo done >> ${{ item }}', foreach: { files, ...more } },
  );
const ALL = 'src/**/*.ts';
const OWN = { writes: '${{ item }}' };

export const items = defineBenchmark({
  ...inTurn(1, 0),
  cases: {
    few: each(200, ALL, OWN),
    many: each(2000, ALL, OWN),
    fewAlone: each(200, ALL),
    someAlone: each(2000, 'src/p?/*.ts'),
    manyAlone: each(2000, ALL),
  },
  figures: (ms) => [
    ratio('CPU time for an item, with 2,000 files against 200', ms.many / ms.few / 10, { atMost: 1.5 }),
    ratio('With no "writes", 2,000 items against 200 of one tree', ms.manyAlone / ms.someAlone / 10, {
      atMost: 1.5,
    }),
    ratio('With no "writes", where the tree grows tenfold too', ms.manyAlone / ms.fewAlone / 10),
  ],
});
