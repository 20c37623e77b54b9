import type * as Configuration from './config';
import type { Document } from './text-file';
import type * as Yaml from './yaml';

export type { Budget } from './budget';
export type { AgentSettings, Config, RecordedChecks } from './config';
export type { ObserverSettings } from './observer';
export { BENCHMARK_GLOBS, isBenchmark } from './benchmark-file';
export { parseJson } from './json';
export { InputError, type KeyPath, type InputProblem, refuseProblems, suggest } from './problems';
export { checkText, type Document, lineAt, MAX_TEXT_BYTES, readText } from './text-file';
export { unknownKey, validate } from './validate';
export {
  CLIENT_KEYS,
  type ClientType,
  isClientType,
  listKeysInUse,
  listKeysOf,
  variablesIn,
  withoutAnyKeys,
} from './keys';
export { packageRoot, version } from './version';

/** The configuration needs zod, which the Nx hook of every command in the workspace should not pay for. */
export function configuration(): typeof Configuration {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./config') as typeof Configuration;
}

/** The parser is loaded on first use, for the same reason. */
export function parseYaml(text: string, name: string): Document {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('./yaml') as typeof Yaml).parseYaml(text, name);
}
export { createResolver, type Resolver } from './resolver';
