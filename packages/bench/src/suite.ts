import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import { z } from 'zod';
import { validate } from '#config';
import * as bench from './public';

const callable = z.custom<() => unknown>((value) => typeof value === 'function', 'it must be a function');

const schema = z.strictObject({
  sizes: z.array(z.number().positive()).min(1).optional(),
  setup: callable.optional(),
  figures: callable.optional(),
  cases: z
    .record(
      z.string(),
      z.union([callable, z.strictObject({ command: z.string() }), z.strictObject({ workflow: z.string() })]),
    )
    .refine((cases) => Object.keys(cases).length > 0, 'it must have a case'),
  rounds: z.int().min(1).max(1000).default(10),
  turns: z.int().min(1).max(1000).default(5),
  warmups: z.int().min(0).max(1000).default(1),
  turnMs: z.number().min(0).default(20),
});

export type Suite = bench.Benchmark<unknown> & Record<'rounds' | 'turns' | 'warmups' | 'turnMs', number>;

/** The benchmarks that a file exports, by the name of their export. `cache` is a private folder. */
export async function loadSuites(
  file: string,
  workspace: string,
  cache: string,
): Promise<Map<string, Suite>> {
  const tsconfig = ['tsconfig.base.json', 'tsconfig.json']
    .map((name) => join(workspace, name))
    .find(existsSync);
  const jiti = createJiti(file, {
    fsCache: cache,
    interopDefault: false,
    tsconfigPaths: tsconfig ?? false,
    virtualModules: { 'nx-knack/bench': bench },
  });
  const exported = Object.entries(await jiti.import<object>(file)).filter(
    ([, value]) => 'cases' in Object(value),
  );
  if (exported.length === 0)
    throw new Error(
      'it exports no benchmark. End it with: export default defineBenchmark({ cases: { ... } })',
    );
  return new Map(
    exported.map(([name, given]) => {
      const { value, problems } = validate(schema, given);
      if (problems) throw new Error(problems.map(({ message }) => message).join(' '));
      return [name, value as Suite];
    }),
  );
}
