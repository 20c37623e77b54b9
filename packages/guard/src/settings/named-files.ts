import { posix } from 'node:path';
import { callsIn, type Category } from '#diagnose';
import type { Diff } from '../edit/change';

interface NamedFile {
  path: string;
  /** The flag that it follows, if any. */
  flag: string;
  category?: Category;
}

const known = new WeakMap<Diff, NamedFile[]>();

/** The words of the checks' commands, each as the path that it would be. */
export function listNamedFiles(diff: Diff): NamedFile[] {
  const files =
    known.get(diff) ??
    (diff.scene.commands ?? [])
      .flatMap(({ command, folder }) => callsIn(command, folder))
      .flatMap(({ args, cwd, category }) => {
        const words = args.flatMap((word) => (word.startsWith('-') ? word.split('=') : word));
        return words.map((word, index) => ({
          path: posix.join(cwd, word),
          flag: words[index - 1] ?? '',
          category,
        }));
      });
  known.set(diff, files);
  return files;
}
