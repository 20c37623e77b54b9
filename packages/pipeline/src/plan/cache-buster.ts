import { sha256 } from '#disk';

/** An input of a project's pipeline. A new value moves it to a fresh cache key on this machine. */
export function cacheBusterOfPipeline(folder: string): string {
  return `KNACK_PIPELINE_SALT_${sha256(folder).slice(0, 10).toUpperCase()}`;
}
