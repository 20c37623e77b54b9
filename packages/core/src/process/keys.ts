// The variables that hold agents' keys. A command has one only if it is given the key on purpose.
import { isSetByDotenv, REDACTED } from '#diagnose';
import type { Environment } from '../task';
import { noteSecrets } from './secrets';

const withheld = new Set<string>();

/** From now on no command of this process inherits these variables, and their values are scrubbed. */
export function withholdKeys(names: readonly string[]): void {
  for (const name of names) {
    withheld.add(name);
    noteSecrets({ API_KEY: process.env[name] });
  }
}

/** What to lay over an environment to take out the withheld keys, but for those that are `kept`. */
export function hideKeys(kept: readonly string[] = []): Environment {
  const hidden = [...withheld].filter((name) => !kept.includes(name));
  // Nx would load a variable that is missing or empty from its `.env` file again.
  return Object.fromEntries(hidden.map((name) => [name, isSetByDotenv(name) ? REDACTED : undefined]));
}

/** A command's environment: what it inherits, without the keys, and then what it is given. */
export function mergeEnvironments(
  inherited: Readonly<Environment>,
  given: Readonly<Environment> = {},
  keys: readonly string[] | 'all' = [],
): Environment {
  const env = { ...inherited, ...given };
  if (keys === 'all') return env;
  // A run around this one has left the placeholder, which a program would try in place of its login.
  for (const name of keys) if (env[name] === REDACTED) env[name] = undefined;
  const passedOn = Object.keys(given).filter((name) => given[name] !== undefined);
  return { ...env, ...hideKeys([...keys, ...passedOn]) };
}
