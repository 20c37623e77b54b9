import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { configuration, listKeysInUse } from '#config';
import { scrubberFor, trapSignals, withholdKeys } from '#core';
import { noteDotenv } from '#diagnose';
import { makeIgnoredFolder, messageOf, outputFolder, Refusal } from '#disk';
import { folderOf } from '../inference/graph';
import { refusalOf } from './refusal';

/** Does the work of a plain executor. Ctrl-C aborts its signal, and an expected fault is a message with no stack. */
export async function guarded(
  workspace: string,
  work: (signal: AbortSignal) => Promise<boolean>,
): Promise<{ success: boolean }> {
  const trap = trapSignals();
  try {
    noteDotenv(workspace);
    withholdKeys(listKeysInUse(configuration().readConfig(workspace)));
    return { success: await work(trap.signal) };
  } catch (error) {
    process.stdout.write(refusalOf(trap.signal.aborted ? new Refusal(messageOf(error)) : error));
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
