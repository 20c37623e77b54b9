// The environment of a nested Nx.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, parseJson, readText } from '#config';
import type { Environment } from '#core';

/** Holds, as JSON, the values that a quick start has replaced. */
const REPLACED = 'KNACK_NX_REPLACED';

interface NxJson {
  extends?: string;
  plugins?: unknown;
  defaultBase?: string;
  affected?: { defaultBase?: string };
  useDaemonProcess?: boolean;
  sync?: { applyChanges?: boolean; globalGenerators?: string[]; disabledTaskSyncGenerators?: string[] };
}

/** What the Nx around us set for its own task. It would mislead a nested Nx, or put colour codes in outputs. */
export const OUTER_NX_ENV: Environment = Object.fromEntries(
  [
    'FORCE_COLOR',
    'NX_BATCH_MODE',
    'NX_CACHE_FAILURES',
    'NX_PREFIX_OUTPUT',
    'NX_STREAM_OUTPUT',
    'NX_TASK_HASH',
    'NX_TERMINAL_OUTPUT_PATH',
  ].map((name) => [name, undefined]),
);

/** With this, Nx neither reads nor writes its cache. */
export const UNCACHED: Environment = { NX_SKIP_NX_CACHE: 'true' };

export function isCi(env: Readonly<Environment> = process.env): boolean {
  return (
    !['', 'false', '0'].includes(env.CI ?? '') || (env.CI !== 'false' && /^true$/i.test(env.TF_BUILD ?? ''))
  );
}

/** Nx gives this to every task, so one of its commands is still at work above us. */
export function isUnderNx(env: Readonly<Environment>): boolean {
  return env.NX_WORKSPACE_ROOT !== undefined;
}

export function mayHaveDaemon(workspace: string, env: Readonly<Environment>): boolean {
  if (env.NX_DAEMON === 'true' || env.NX_DAEMON === 'false') return env.NX_DAEMON === 'true';
  return !isCi(env) && !existsSync('/.dockerenv') && readNxJson(workspace).useDaemonProcess !== false;
}

/**
 * With no daemon, each nested Nx starts a process for every plugin, its own three too, which doubles its start.
 * Ours needs none. Another plugin may, and a daemon must keep the setting that it was started with.
 */
export function isolationOf(workspace: string, env: Readonly<Environment>): Environment {
  const isOursAlone = pluginsOf(workspace)?.every((name) => name === 'nx-knack');
  return isOursAlone && !env.NX_ISOLATE_PLUGINS && !mayHaveDaemon(workspace, env)
    ? { NX_ISOLATE_PLUGINS: 'false' }
    : {};
}

/**
 * For an Nx on a tree that has not changed since the graph was stored. It reads that graph, and as no plugin then has
 * to infer anything, none needs a process. A daemon would make the graph again, because our variables are new to it.
 * Our hook puts the settings back before any task.
 */
export function quickStartOf(workspace: string, env: Readonly<Environment>): Environment | undefined {
  const hasOurHook = pluginsOf(workspace)?.includes('nx-knack');
  if (!hasOurHook || env.NX_CACHE_PROJECT_GRAPH === 'false') return undefined;
  const quick = {
    NX_DAEMON: 'false',
    NX_FORCE_REUSE_CACHED_GRAPH: 'true',
    NX_ISOLATE_PLUGINS: env.NX_ISOLATE_PLUGINS || 'false',
  };
  const replaced = Object.keys(quick).map((name) => [name, env[name] ?? '']);
  return { ...quick, [REPLACED]: JSON.stringify(Object.fromEntries(replaced)) };
}

/** The hook's side of a quick start. Nx passes on what a hook sets, and not what it deletes. */
export function restoreEnvironment(env: NodeJS.ProcessEnv): void {
  const replaced = env[REPLACED];
  if (replaced) Object.assign(env, JSON.parse(replaced), { [REPLACED]: '' });
}

export function readNxJson(workspace: string): NxJson {
  try {
    return Object(parseJson(readText(join(workspace, 'nx.json'), 'nx.json'), 'nx.json').data) as NxJson;
  } catch (error) {
    // What is wrong with this file is for Nx to say.
    if (error instanceof InputError) return {};
    throw error;
  }
}

/** Gives nothing if they are inherited. */
function pluginsOf(workspace: string): unknown[] | undefined {
  const { plugins, extends: preset } = readNxJson(workspace);
  if (!Array.isArray(plugins)) return preset === undefined ? [] : undefined;
  return plugins.map((entry: unknown) => (Object(entry) as { plugin?: unknown }).plugin ?? entry);
}
