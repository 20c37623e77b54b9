import { createScrubber, type Scrubber } from '#diagnose';
import type { Environment, Values } from '../task';

/** An input named like a secret is one, as an environment variable of that name would be. */
export function scrubberFor(env: Environment, inputs: Values): Scrubber {
  const named = Object.entries(inputs).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  return createScrubber({ ...env, ...Object.fromEntries(named) });
}
