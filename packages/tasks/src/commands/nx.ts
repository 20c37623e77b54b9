import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeCommand, type EngineCommandOptions, type Environment } from '#core';
import { InputError, parseJson, readText } from '#store';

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

/** The workspace's own Nx. `npx` would cost a process more, and might download one. */
export function nxProgram(workspace: string): string | undefined {
  for (let folder = workspace; folder !== dirname(folder); folder = dirname(folder)) {
    for (const modules of ['node_modules', '.nx/installation/node_modules']) {
      const manifest = join(folder, modules, 'nx/package.json');
      if (!existsSync(manifest)) continue;
      const { bin } = JSON.parse(readFileSync(manifest, 'utf8')) as { bin?: { nx?: string } };
      if (bin?.nx) return join(dirname(manifest), bin.nx);
    }
  }
  return undefined;
}

export function nxCommand(workspace: string, args: string[], env?: Environment) {
  const options: EngineCommandOptions = {
    label: describeCommand(['nx', ...args]),
    env: { NX_TUI: 'false', NX_DEFAULT_OUTPUT_STYLE: 'static', ...isolationOf(workspace), ...env },
  };
  return { command: [process.execPath, nxProgram(workspace) ?? 'nx', ...args], options };
}

export function isCi(env: Environment = process.env): boolean {
  return !['', 'false', '0'].includes(env.CI ?? '');
}

/**
 * With no daemon, each nested Nx starts a process for every plugin, its own three too, which doubles its start.
 * Ours needs none. Another plugin may, and a daemon must keep the setting that it was started with.
 */
export function isolationOf(workspace: string, env: Environment = process.env): Environment {
  const hasDaemon = env.NX_DAEMON === 'true' || (env.NX_DAEMON !== 'false' && !isCi(env));
  return hasDaemon || env.NX_ISOLATE_PLUGINS || !hasOurPluginAlone(workspace)
    ? {}
    : { NX_ISOLATE_PLUGINS: 'false' };
}

function hasOurPluginAlone(workspace: string): boolean {
  try {
    const { data } = parseJson(readText(join(workspace, 'nx.json'), 'nx.json'), 'nx.json');
    const { plugins } = Object(data) as { plugins?: unknown };
    const nameOf = (entry: unknown) => (Object(entry) as { plugin?: unknown }).plugin ?? entry;
    return Array.isArray(plugins) && plugins.every((entry) => nameOf(entry) === 'nx-knack');
  } catch (error) {
    // What is wrong with this file is for Nx to say.
    if (error instanceof InputError) return false;
    throw error;
  }
}
