import type { ExecutorContext } from '@nx/devkit';
import { locate } from '#disk';
import { compare, type CompareRequest, renderStandings } from '#lab';
import { parseBudgetFlag } from '#workflow';
import { guarded, writeResults } from '../plain';

export type CompareOptions = Omit<CompareRequest, 'budget'> & { budget?: string };

export default function compareAgents(
  options: CompareOptions,
  context: ExecutorContext,
): Promise<{ success: boolean }> {
  return guarded(context.root, async (signal) => {
    const request = { ...options, budget: parseBudgetFlag(options.budget) };
    const standings = await compare(locate(context.root), request, { signal, progress: process.stdout });
    process.stdout.write(renderStandings(standings));
    writeResults(context, standings);
    return true;
  });
}
