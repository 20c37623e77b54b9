import { createScrubber, isSecretName, type Scrubber } from '#diagnose';
import type { Environment, Values } from '../task';

const known = new Set<string>();

/** From now on every scrubber of this process knows those of these values that are named like a secret. */
export function noteSecrets(values: Readonly<Values>): void {
  for (const [name, value] of Object.entries(values))
    if (typeof value === 'string' && isSecretName(name)) known.add(value);
}

/** It grows whenever a scrubber that was made earlier falls behind. */
export function countNotedSecrets(): number {
  return known.size;
}

/** An input named like a secret is one, as an environment variable of that name would be. */
export function scrubberFor(env: Environment, inputs: Values): Scrubber {
  const named = Object.entries(inputs).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  const noted = [...known].map((value, index) => [`NOTED_SECRET_${index}`, value] as const);
  return createScrubber({ ...env, ...Object.fromEntries([...noted, ...named]) });
}
