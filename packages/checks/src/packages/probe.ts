// Has the workspace's own manager install some packages in a scratch project, so that its registries, credentials and
// minimum release age apply. No script of theirs runs.
import { existsSync, mkdirSync, mkdtempSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommandError } from '#core';
import { listFolder, makeIgnoredFolder } from '#disk';
import { readData } from './adapters/formats';
import { findInstalled, type InstalledPackage } from './find-installed';
import type { Installer } from './install';
import type { Installation } from './installation';
import { readerOf } from './members';

/** `wanted` has a range or a tag for each name. The packages are gone once `look` has returned. */
export async function probePackages<Found>(
  wanted: Record<string, string>,
  { installation, installer }: { installation: Installation; installer: Installer },
  look: (installed: Map<string, InstalledPackage>) => Found,
): Promise<{ found: Found; error?: undefined } | { found?: undefined; error: CommandError }> {
  const { program, updating, withoutScripts, probe } = installation.manager;
  const { context, hidden } = installer;
  const read = readerOf(installation);
  const parent = join(installation.folder, probe.parent);
  const isNew = !existsSync(parent);
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, 'knack-'));
  try {
    makeIgnoredFolder(folder);
    const { packageManager, devEngines } = readData(read, 'package.json');
    const manifest = { name: 'probe', private: true, packageManager, devEngines, dependencies: wanted };
    const files = { ...probe.listSettings(read), 'package.json': JSON.stringify(manifest) };
    for (const [path, text] of Object.entries(files))
      if (text !== undefined) writeFileSync(join(folder, path), text);

    const command = [program, 'install', ...updating, ...withoutScripts, ...(probe.flags ?? [])];
    const result = await context.run(command, {
      cwd: folder,
      env: { ...probe.env, ...hidden },
      reject: false,
    });
    context.signal.throwIfAborted();
    const installed = Object.keys(wanted).flatMap((name) => {
      const found = findInstalled(name, 'package.json', folder);
      return found ? [[name, found] as const] : [];
    });
    const isWhole = result.exitCode === 0 && installed.length === Object.keys(wanted).length;
    return isWhole ? { found: look(new Map(installed)) } : { error: new CommandError(result) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
    if (isNew && listFolder(parent).length === 0) rmdirSync(parent);
  }
}
