// The guides and the type declarations of a version of a package, by path.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '#disk';
import type { RepairStep } from '#repair';
import { isGuide } from './changelog';
import { isTypes } from './types';

const MOST_BYTES = 20 * 2 ** 20;
const FETCHING_MS = 60_000;

export function readInstalled(root: string): Map<string, string> {
  const files = new Map<string, string>();
  let bytes = 0;
  const walk = (folder: string) => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory() && entry.name !== 'node_modules') walk(`${path}/`);
      if (!entry.isFile() || !(isGuide(path) || isOfTypes(path)) || bytes > MOST_BYTES) continue;
      const text = readFileSync(join(root, path), 'utf8');
      bytes += text.length;
      files.set(path, text);
    }
  };
  walk('');
  return files;
}

/** From the user's registry, so that a laptop and CI see the same. Nothing of it is installed or run. */
export async function fetchTypes(
  name: string,
  version: string,
  { context, workspace, site }: RepairStep,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  if (!site.installs) return files;
  const folder = mkdtempSync(join(tmpdir(), 'knack-package-'));
  try {
    const command = [
      'npm',
      'pack',
      '--silent',
      '--ignore-scripts',
      `--pack-destination=${folder}`,
      '--',
      `${name}@${version}`,
    ];
    const options = {
      cwd: workspace,
      env: site.hidden,
      reject: false,
      signal: AbortSignal.timeout(FETCHING_MS),
    };
    const { exitCode } = await context.run(command, options);
    const [archive] = listFolder(folder);
    if (exitCode !== 0 || !archive) {
      context.logger.info(`${name} ${version} could not be fetched, so its types are not compared`);
      return files;
    }
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- few runs need it
    const { list } = require('tar') as typeof import('tar');
    let bytes = 0;
    list({
      file: join(folder, archive),
      sync: true,
      onReadEntry(entry) {
        const path = entry.path.replace(/^[^/]*\//, '');
        if (!isOfTypes(path) || (bytes += entry.size) > MOST_BYTES) return;
        const chunks: Buffer[] = [];
        entry
          .on('data', (chunk) => chunks.push(chunk))
          .on('end', () => files.set(path, Buffer.concat(chunks).toString()));
      },
    });
    return files;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function isOfTypes(path: string): boolean {
  return isTypes(path) || path === 'package.json';
}
