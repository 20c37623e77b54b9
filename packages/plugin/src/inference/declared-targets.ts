import { posix } from 'node:path';
import type { NxJsonConfiguration } from '@nx/devkit';
import picomatch from 'picomatch';
import type { Files, NamedInputs, Target } from '#stages';

interface Declaration {
  targets?: Record<string, Target>;
  namedInputs?: NamedInputs;
}

interface Manifest {
  scripts?: Record<string, string>;
  nx?: Declaration & { includedScripts?: string[] };
}

/** A project's targets as far as its own files and nx.json tell. */
export interface Declared {
  targets: Record<string, Target>;
  namedInputs?: NamedInputs;
  /** The targets that Nx merges by rules which are not followed here. */
  unsure: Set<string>;
}

/** Follows Nx's merging for the plain cases. The executor checks the outcome against the real graph. */
export function declaredIn(
  files: Files,
  folder: string,
  nxJson: NxJsonConfiguration,
  inferred: Record<string, Target>,
): Declared {
  const { scripts = {}, nx = {} } = files.json<Manifest>(posix.join(folder, 'package.json'));
  const project = files.json<Declaration>(posix.join(folder, 'project.json'));
  const fromScripts = Object.fromEntries(
    (nx.includedScripts ?? Object.keys(scripts)).map((script) => [
      script,
      { executor: 'nx:run-script', options: { script } },
    ]),
  );
  const layers: Record<string, Target>[] = [fromScripts, nx.targets ?? {}, project.targets ?? {}];
  const declared: Declared = { targets: {}, unsure: new Set() };
  if (nx.namedInputs || project.namedInputs)
    declared.namedInputs = { ...nx.namedInputs, ...project.namedInputs };

  for (const name of new Set([inferred, ...layers].flatMap((layer) => Object.keys(layer)))) {
    const own = layers.flatMap((layer) => layer[name] ?? []).reduce(merge, {});
    const base = inferred[name] ?? {};
    const defaults = defaultsFor(name, executorOf(own) ?? base.executor, nxJson);
    const isPlain = !Array.isArray(defaults) && !JSON.stringify([own, defaults]).includes('"..."');
    if (!isPlain) declared.unsure.add(name);
    declared.targets[name] = [isPlain ? defaults : {}, own].reduce(merge, base);
  }
  return declared;
}

function defaultsFor(
  name: string,
  executor: string | undefined,
  { targetDefaults = {} }: NxJsonConfiguration,
) {
  const globs = Object.keys(targetDefaults)
    .filter((key) => /[*?{[|]/.test(key) && picomatch.isMatch(name, key))
    .sort((a, b) => b.length - a.length);
  const key = [executor, name, ...globs].find((one) => one && Object.hasOwn(targetDefaults, one));
  return (key === undefined ? {} : targetDefaults[key]) as Target;
}

/** A target for another executor replaces the one below it. */
function merge(below: Target, above: Target): Target {
  const [low, high] = [below, above].map(executorOf);
  if (low && high && low !== high) return above;
  const merged = { ...below, ...above, options: { ...below.options, ...above.options } };
  const configurations = { ...below.configurations, ...above.configurations };
  return { ...merged, configurations };
}

export function executorOf({ executor, command }: Target): string | undefined {
  return command ? 'nx:run-commands' : executor;
}
