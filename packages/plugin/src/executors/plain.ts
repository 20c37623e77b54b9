import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { messageOf, Refusal, scrubberFor, trapSignals, UsageError } from '#core';
import { plainText } from '#diagnose';
import { outputFolder } from '#stages';
import { InputError, makeIgnoredFolder } from '#store';
import { folderOf } from './pipeline/graph';

/** Does the work of a plain executor. Ctrl-C aborts its signal, and an expected fault is a message with no stack. */
export async function guarded(
  work: (signal: AbortSignal) => Promise<boolean>,
): Promise<{ success: boolean }> {
  const trap = trapSignals();
  try {
    return { success: await work(trap.signal) };
  } catch (error) {
    if (!trap.signal.aborted && ![InputError, Refusal, UsageError].some((kind) => error instanceof kind))
      throw error;
    process.stdout.write(`${plainText(scrubberFor(process.env, {}).text(messageOf(error)))}\n`);
    return { success: false };
  } finally {
    trap.release();
  }
}

/** Writes a target's JSON to its output folder, and says where. */
export function writeResults(
  { root, projectName = '', projectGraph, targetName = '' }: ExecutorContext,
  results: unknown,
): void {
  const folder = outputFolder(folderOf(projectGraph.nodes[projectName]?.data.root ?? ''), targetName);
  makeIgnoredFolder(join(root, folder));
  writeFileSync(
    join(root, folder, 'results.json'),
    `${JSON.stringify(scrubberFor(process.env, {}).value(results), null, 2)}\n`,
  );
  process.stdout.write(`\nResults: ${folder}/results.json\n`);
}
