import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { PreTasksExecution } from '@nx/devkit';
import { defaultBaseOf, findBase, restoreEnvironment } from '#checks';
import { runWorkingIn } from '#core';
import { hashNamedFiles, lastProjectGraph, locate, messageOf, readCacheBusters } from '#disk';
import { benchmarkKeyOf } from './executors/benchmark/key';
import { describeCommandToPipelines } from './executors/pipeline/hooks';
import {
  BASE,
  BASE_COMMIT,
  BENCHMARK_KEY,
  CACHE_HELD,
  DRY_RUN,
  HASHED_AT,
  NAMED_FILES,
} from './inference/variables';

/** Runs before the tasks of every Nx command. What it puts in the environment reaches the hasher and the tasks. */
export const preTasksExecution: PreTasksExecution = (_, { workspaceRoot, argv = [] }) => {
  const { env } = process;
  restoreEnvironment(env);
  env[HASHED_AT] = String(Date.now());
  env[DRY_RUN] = argv.some((arg) => /^--dry-?run(=true)?$/i.test(arg)) ? randomUUID() : '';
  describeCommandToPipelines(argv);
  try {
    env[BENCHMARK_KEY] = benchmarkKeyOf(argv, workspaceRoot);
    env[BASE_COMMIT] = findBase(workspaceRoot, env[BASE] || defaultBaseOf(workspaceRoot)) ?? '';
    env[NAMED_FILES] = hashFilesOfInputs(argv, workspaceRoot);
    const place = locate(workspaceRoot);
    if (!existsSync(place.stateDir)) return;
    Object.assign(env, readCacheBusters(place));
    const working = runWorkingIn(place.stateDir, place.root);
    if (!working || `${env.KNACK_RUN_ID}.`.startsWith(`${working}.`) || env.NX_SKIP_NX_CACHE === 'true')
      return;
    // The tree may change under this command's tasks, and their results would be stored under the wrong hash.
    env.NX_SKIP_NX_CACHE = env[CACHE_HELD] = 'true';
    console.warn(`nx-knack: run ${working} is editing this tree, so this command does not use Nx's cache.`);
  } catch (error) {
    // Throwing here would stop a command that may have nothing to do with us.
    console.warn(`nx-knack: ${messageOf(error)}`);
  }
};

function hashFilesOfInputs(argv: readonly string[], workspace: string): string {
  const flags = argv.join('\0').matchAll(/(?:^|\0)--input[=\0][^=\0]+=([^\0]+)/g);
  const values = Array.from(flags, ([, value]) => value);
  if (values.length === 0) return '';
  const folders = lastProjectGraph(workspace).map(({ folder }) => folder);
  return hashNamedFiles(values, workspace, folders);
}
