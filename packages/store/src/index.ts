import type * as Configuration from './config';

export type { Budget } from './budget';
export type { AgentSettings, Config, RecordedChecks } from './config';
export type { ObserverSettings } from './observer';
export { BENCHMARK_GLOBS, isBenchmark } from './benchmark-file';
export { parseJson } from './json';
export { CONFIG_FILE, locate, makeIgnoredFolder, type Place } from './locate';
export { type GraphProject, type Input, lastProjectGraph, type Target } from './project-graph';
export { InputError, type KeyPath, type Problem, refuseProblems, suggest } from './problems';
export { decodeText, type Document, lineAt, MAX_TEXT_BYTES, readText } from './text-file';
export { unknownKey, validate } from './validate';

/** The configuration needs zod, which the Nx hook of every command in the workspace should not pay for. */
export function configuration(): typeof Configuration {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./config') as typeof Configuration;
}
export { packageRoot, version } from './version';
export { withoutKeys } from './keys';
