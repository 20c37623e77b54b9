import { pauseAt } from '../../../tools/testing/sandbox';

/** A task that notes its run and its undo in $OUT, and its run in the tree too. */
export const noting = (id, rest = '') => ({
  id,
  run: `echo ${id} >> $OUT/marks; echo ${id} >> log; ${rest}`,
  undo: `echo undo ${id} >> $OUT/marks`,
});

export const THREE = { tasks: [noting('a'), noting('b', pauseAt('paused')), noting('c')] };
