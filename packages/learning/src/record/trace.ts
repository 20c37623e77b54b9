import { join } from 'node:path';
import { createScrubber } from '#diagnose';
import type { WorkspacePaths } from '#disk';
import { replace } from './files';
import { learningPathsOf } from './paths';

/** Keeps the last fault of a source, for `knack doctor`. */
export function leaveTrace(place: WorkspacePaths, source: string, error: unknown): void {
  const message = createScrubber(process.env).text(
    String((error as Error | undefined)?.message ?? error).slice(0, 500),
  );
  try {
    const paths = learningPathsOf(place);
    replace(paths, join(paths.folder, 'traces', source.replace(/\W/g, '_')), message);
  } catch {
    process.stderr.write(`nx-knack: ${message}\n`);
  }
}
