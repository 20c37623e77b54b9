import { posix } from 'node:path';
import { formatFiles, logger, type Tree } from '@nx/devkit';
import { InputError } from '#config';
import { readOptions } from '../../inference/options';
import { turnOn } from '../init/generator';
import { checkName, findProject, pluginEntry } from '../workspace';

const TEMPLATE = `import { defineBenchmark } from 'nx-knack/bench';

export default defineBenchmark({
  sizes: [100, 1_000, 10_000],
  // Not timed. Each case is given what this returns.
  setup: ({ size }) => Array.from({ length: size }, (_, index) => (index * 7919) % size),
  cases: {
    // Put your own code here. A case may also be { command: '...' } or { workflow: '...' }.
    sort: (numbers) => [...numbers].sort((a, b) => a - b),
  },
});
`;

interface BenchmarkOptions {
  name: string;
  project: string;
  skipFormat?: boolean;
}

export default async function benchmark(
  tree: Tree,
  { name, project, skipFormat }: BenchmarkOptions,
): Promise<void> {
  checkName(name);
  // Outside src/, where a build would take it in.
  const file = posix.join(findProject(tree, project).root, 'bench', `${name}.bench.ts`);
  if (tree.exists(file)) throw new InputError(`${file} exists already. Choose another name.`);
  const done = turnOn(tree);
  tree.write(file, TEMPLATE);
  if (!skipFormat) await formatFiles(tree);
  logger.info(
    [
      ...done,
      `Run it: nx run ${project}:${readOptions(pluginEntry(tree)?.options).benchmarkTargetName}`,
    ].join('\n'),
  );
}
