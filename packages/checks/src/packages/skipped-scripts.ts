// The packages whose install scripts the manager has not run. Only the user may approve one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plainText } from '#diagnose';
import { readData, toData } from './adapters/formats';
import type { Dependency } from './dependencies';
import { findInstalled } from './find-installed';
import type { Installer } from './install';
import type { Installation } from './installation';
import { readerOf } from './members';

/** All that the manager lists as not approved. Where it runs no script at all, those of some dependencies that have one. */
export async function listSkippedScripts(
  dependencies: readonly Pick<Dependency, 'key' | 'name' | 'manifest'>[],
  installation: Installation,
  { context, hidden }: Installer,
): Promise<string[]> {
  const { folder, manager } = installation;
  const { off, blocked } = manager.scripts;
  const ask = async (args: string[]) => {
    const options = { cwd: folder, env: hidden, reject: false };
    const { exitCode, stdout } = await context.run([manager.program, ...args], options);
    // An older version has no such command, and blocks nothing.
    return exitCode === 0 ? plainText(stdout).trim() : '';
  };
  const unapproved = blocked ? [...(await ask(blocked.args)).matchAll(blocked.name)] : [];

  const meta = toData(readData(readerOf(installation), 'package.json').dependenciesMeta);
  const scripted = dependencies.filter(
    (dependency) => hasScript(dependency, folder) && toData(meta[dependency.name]).built !== true,
  );
  const isOff = off && scripted.length > 0 && (await ask(['config', 'get', off[0]])) === off[1];
  const names = [
    ...unapproved.map(([, name]) => String(name)),
    ...(isOff ? scripted.map(({ name }) => name) : []),
  ];
  return [...new Set(names)];
}

function hasScript({ key, manifest }: Pick<Dependency, 'key' | 'manifest'>, folder: string): boolean {
  const installed = findInstalled(key, manifest, folder);
  if (!installed) return false;
  const scripts = toData(installed.manifest.scripts);
  return (
    ['preinstall', 'install', 'postinstall'].some((name) => name in scripts) ||
    existsSync(join(installed.folder, 'binding.gyp'))
  );
}
