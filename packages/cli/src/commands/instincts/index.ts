import type { Command } from 'commander';
import { addCurate } from './curate';
import { addReview } from './review';
import { addShare } from './share';

export function addInstincts(program: Command): void {
  const instincts = program.command('instincts').description('see, share and tidy what has been learned');
  for (const add of [addReview, addShare, addCurate]) add(instincts);
}
