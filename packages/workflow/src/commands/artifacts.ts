import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scrubberFor, type TaskContext } from '#core';
import { listFolder } from '#disk';

const LARGEST_SCRUBBED = 64 * 2 ** 20;

/** What a command left in `$KNACK_ARTIFACTS`, with the text among it scrubbed of secrets. */
export function gatherArtifacts({ artifactsDir, env, inputs }: TaskContext): string[] {
  const within = (folder: string) => listFolder(folder).map((name) => join(folder, name));
  const artifacts = within(artifactsDir);
  if (artifacts.length === 0) return [];
  const scrubber = scrubberFor(env, inputs);
  const scrub = (path: string): void => {
    const stat = lstatSync(path);
    if (stat.isDirectory()) return within(path).forEach(scrub);
    // A file with a second name may be one of the user's own.
    if (!stat.isFile() || stat.nlink > 1 || stat.size > LARGEST_SCRUBBED) return;
    const bytes = readFileSync(path);
    const clean = isUtf8(bytes) ? scrubber.text(bytes.toString()) : undefined;
    if (clean !== undefined && clean !== bytes.toString()) writeFileSync(path, clean);
  };
  artifacts.forEach(scrub);
  return artifacts;
}
