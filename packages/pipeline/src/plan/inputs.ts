import { InputError } from '#config';
import type { Input, NamedInputs } from './project';

export const WHOLE_PROJECT = '{projectRoot}/**/*';

/** A target's inputs with no name left in them, but for those that it takes from its dependencies. */
interface Expanded {
  own: Input[];
  /** Named inputs, or file sets, of the project's dependencies. */
  ofDependencies: string[];
}

export function expandInputs(inputs: readonly Input[], named: NamedInputs, path: string[] = []): Expanded {
  const parts = inputs.map((input): Expanded => {
    const { input: name, fileset, dependencies, projects, ...rest } = spelledOut(input);
    const text = name ?? fileset;
    if (typeof text !== 'string') return { own: [input], ofDependencies: [] };
    if (dependencies || projects === 'dependencies') return { own: [], ofDependencies: [text] };
    if ((projects && projects !== 'self') || Object.keys(rest).length > 0)
      return { own: [input], ofDependencies: [] };
    if (fileset) return { own: [text], ofDependencies: [] };
    const definition = named[text] ?? (text === 'default' ? [WHOLE_PROJECT] : undefined);
    if (!definition || path.includes(text)) throw new InputError(`the named input "${text}" is not defined`);
    return expandInputs(definition, named, [...path, text]);
  });
  return {
    own: parts.flatMap(({ own }) => own),
    ofDependencies: parts.flatMap(({ ofDependencies }) => ofDependencies),
  };
}

/** Whether a project's `default` input takes in all that another of its inputs does. */
export function defaultCovers(input: string, named: NamedInputs): boolean {
  const [wide = [], narrow = []] = ['default', input].map((one) => expandInputs([one], named).own.map(keyOf));
  const isWhole = wide.includes(WHOLE_PROJECT);
  return (
    wide.filter(isExclusion).every((one) => narrow.includes(one)) &&
    narrow.every((one) => isExclusion(one) || wide.includes(one) || (isWhole && isInProject(one)))
  );
}

/** Equal for equal inputs. */
export function keyOf(input: Input): string {
  return typeof input === 'string' ? input : JSON.stringify(input, Object.keys(input).sort());
}

export function isExclusion(input: Input): boolean {
  return typeof input === 'string' && input.startsWith('!');
}

export function isInProject(input: Input): boolean {
  return typeof input === 'string' && input.startsWith('{projectRoot}/') && !input.includes('..');
}

function spelledOut(input: Input): Record<string, unknown> {
  if (typeof input !== 'string') return { ...input };
  const text = input.replace(/^\^/, '');
  return { [/^!?\{/.test(text) ? 'fileset' : 'input']: text, dependencies: text !== input };
}
