import { pauseAt } from './sandbox';

/** A task that notes its run and its undo in $OUT, and its run in the tree too. */
export const noting = (id, rest = '') => ({
  id,
  run: `echo ${id} >> $OUT/marks; echo ${id} >> log; ${rest}`,
  undo: `echo undo ${id} >> $OUT/marks`,
});

export const THREE = { tasks: [noting('a'), noting('b', pauseAt('paused')), noting('c')] };

/** A task that notes in $OUT that it ran, and what it was given. */
export function noted(run = '', rest = {}) {
  return { id: 'work', run: `echo \${{ project.name }} >> $OUT/marks; ${run}`, ...rest };
}
