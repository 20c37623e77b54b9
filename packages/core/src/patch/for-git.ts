import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { spawnGit } from '#disk';
import { inScratch } from '../process/in-scratch';
import type { Tree } from '../snapshot/tree';
import type { Edits } from './format';
import { readSide } from './sides';

/** The user's settings must not change the patch's form. */
const NO_SETTINGS = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/** Edits as `git apply` takes them: exact, with binary files, links and modes. */
export function renderForGit(tree: Tree, edits: Edits): Promise<Buffer> {
  return inScratch(async (scratch) => {
    for (const [folder, side] of [
      ['a', 'before'],
      ['b', 'after'],
    ] as const) {
      mkdirSync(join(scratch, folder));
      for (const { path, [side]: entry } of edits.changes) {
        if (!entry || entry.type === 'folder') continue;
        const bytes = readSide(tree, edits, path, entry);
        if (!bytes) throw new Error(`The content of ${path} is no longer stored.`);
        const file = join(scratch, folder, path);
        mkdirSync(dirname(file), { recursive: true });
        if (entry.type === 'link') symlinkSync(bytes, file);
        else writeFileSync(file, bytes, { mode: entry.mode | 0o600 });
      }
    }
    const words = ['diff', '--no-index', '--binary', '--no-prefix', '--no-renames', 'a', 'b'];
    const { status, stdout, stderr } = spawnGit(scratch, words, { env: NO_SETTINGS });
    if (status !== 0 && status !== 1) throw new Error(`git diff failed: ${stderr.toString().trim()}`);
    return stdout;
  });
}
