import { posix } from 'node:path';
import type { CreateNodesResult, TargetConfiguration } from '@nx/devkit';
import { isBenchmark, version } from '#config';
import { ancestorsOf, outputFolder } from '#disk';
import { declaredIn } from './declared-targets';
import { folderOf } from './graph';
import type { Survey } from './survey';
import { BENCHMARK_KEY } from './variables';

const EXECUTOR = 'nx-knack:benchmark';
const MACHINE = `node -p "const os = require('os'); [process.version, os.hostname(), os.arch(), os.cpus().map((cpu) => cpu.model)].join()"`;

/** Gives a target to each project that has benchmarks. */
export function inferBenchmarks({ matched, files, nxJson, projectAt }: Survey, name: string) {
  const found = matched.filter((file) => isBenchmark(file, () => files.text(file)));
  const byRoot = new Map<string, string[]>();
  for (const file of found.toSorted()) {
    const root = [...ancestorsOf(file).toSorted().reverse(), '.'].find((folder) => projectAt(folder));
    if (root) byRoot.set(root, [...(byRoot.get(root) ?? []), file]);
  }
  return [...byRoot].map(([root, own]): [string, CreateNodesResult] => {
    const folder = folderOf(root);
    const declared = declaredIn(files, folder, nxJson, { [name]: { executor: EXECUTOR } });
    const { options, configurations = {} } = declared.targets[name] ?? {};
    const refs = [options, ...Object.values(configurations)].flatMap((one) =>
      one?.against ? String(one.against) : [],
    );
    const target: TargetConfiguration = {
      executor: EXECUTOR,
      // A ref that a shell might misread cannot be put in the key.
      cache: refs.every((ref) => /^\w[\w./~@-]*$/.test(ref)),
      parallelism: false,
      inputs: [
        '{projectRoot}/**/*',
        'default',
        '^default',
        { runtime: MACHINE },
        { env: BENCHMARK_KEY },
        ...refs
          .filter((ref) => /^\w[\w./~@-]*$/.test(ref))
          .map((ref) => ({ runtime: `git rev-parse --revs-only ${ref}` })),
      ],
      outputs: [posix.join('{workspaceRoot}', outputFolder(folder, name))],
      options: { files: own, version: version() },
      metadata: { description: 'Runs the benchmarks.' },
    };
    return [own[0] ?? '', { projects: { [root]: { targets: { [name]: target } } } }];
  });
}
