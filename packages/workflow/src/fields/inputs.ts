import { InputError, type InputProblem, suggest } from '#config';
import type { Values } from '#core';
import type { InputSpec } from '../file/schema';

type Specs = Record<string, InputSpec | null> | undefined;

/** Reads `name=value` flags. */
export function parseInputFlags(flags: readonly string[]): Record<string, string> {
  const entries = flags.map((flag) => {
    const split = flag.indexOf('=');
    if (split < 1)
      throw new InputError(`--input ${flag}: write it as name=value, as in --input library=dayjs.`);
    return [flag.slice(0, split), flag.slice(split + 1)] as const;
  });
  return Object.fromEntries(entries);
}

export function checkInputs(specs: Specs): InputProblem[] {
  return Object.entries(specs ?? {}).flatMap(([name, spec]) => {
    const { fault } = spec?.default === undefined ? { fault: undefined } : convert(name, spec, spec.default);
    return fault ? { path: ['inputs', name, 'default'], message: fault } : [];
  });
}

/** What is wrong with the names of these inputs, by name. `how` says how to give one. */
export function checkInputNames(specs: Specs, given: Values, how: (name: string) => string): InputProblem[] {
  const declared = Object.keys(specs ?? {});
  const missing = Object.entries(specs ?? {}).filter(
    ([name, spec]) => given[name] === undefined && spec?.default === undefined && spec?.required !== false,
  );
  return [
    ...Object.keys(given)
      .filter((name) => !declared.includes(name))
      .map((name) => ({
        path: [name],
        message: `there is no input "${name}".${suggest(name, declared) || ' The workflow declares none.'}`,
      })),
    ...missing.map(([name]) => ({ path: [], message: `the input "${name}" has no default. ${how(name)}` })),
  ];
}

/** Gives every input its typed value. */
export function resolveInputs(specs: Specs, given: Values, file: string): Values {
  const faults = checkInputNames(specs, given, (name) => `Give it: --input ${name}=...`).map(
    ({ message }) => message,
  );
  const values = Object.entries(specs ?? {}).flatMap(([name, spec]) => {
    const written = given[name] ?? spec?.default;
    if (written === undefined) return [];
    const { value, fault } = convert(name, spec ?? {}, written);
    if (fault) faults.push(fault);
    return [[name, value] as const];
  });
  if (faults.length > 0) throw new InputError(faults.map((fault) => `${file}: ${fault}`).join('\n'));
  return Object.fromEntries(values);
}

function convert(name: string, spec: InputSpec, written: unknown): { value?: unknown; fault?: string } {
  const type = spec.type ?? typeof (spec.default ?? '');
  const text = typeof written === 'object' ? JSON.stringify(written) : String(written);
  const wrong = (wanted: string) => ({ fault: `the input "${name}" must be ${wanted}, not "${text}".` });
  if (type === 'number' && (text.trim() === '' || !Number.isFinite(Number(text)))) return wrong('a number');
  if (type === 'boolean' && text !== 'true' && text !== 'false') return wrong('true or false');
  const value = type === 'number' ? Number(text) : type === 'boolean' ? text === 'true' : text;
  const choices = spec.choices?.map(String);
  return !choices || choices.includes(String(value)) ? { value } : wrong(`one of ${choices.join(', ')}`);
}
