// Runs the code of migrations through Nx.
import { rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { installEdits, startNx } from '#checks';
import { packageRoot } from '#config';
import { CommandError, type Environment } from '#core';
import { readJsonLines } from '#disk';
import type { RepairStep } from '#repair';
import { count, nameSome } from '#terminal';
import type { Migration } from './list';
import type { Listening, Returned } from './listen';

/** Otherwise Nx fetches its latest version, and installs by itself. */
const LOCAL = { NX_MIGRATE_USE_LOCAL: 'true', NX_USE_LOCAL: 'true', NX_MIGRATE_SKIP_INSTALL: 'true' };

/** Throws if it fails. */
export async function runNxMigrate(args: string[], { site }: RepairStep, env?: Environment): Promise<void> {
  const result = await startNx(
    ['migrate', ...args],
    { ...site, env: { ...site.env, ...site.hidden, ...LOCAL, NX_DAEMON: 'false', ...env } },
    { once: true },
  );
  site.context.signal.throwIfAborted();
  if (result.exitCode !== 0) throw new CommandError(result);
}

/** Gives a line for the summary, and what each migration has returned. */
export async function runCode(
  migrations: readonly Migration[],
  step: RepairStep,
): Promise<{ line: string; returned: Map<Migration, Returned> }> {
  const { context, workspace, tree, site } = step;
  const file = join(context.artifactsDir, 'migrations.json');
  const listening: Listening = {
    log: join(context.artifactsDir, 'migrations.jsonl'),
    codes: migrations.flatMap(({ code }) => code ?? []),
  };
  const listed = migrations.map(({ code, prompt, ...entry }) => entry);
  writeFileSync(file, JSON.stringify({ migrations: listed, ...listening }, null, 2));
  rmSync(listening.log, { force: true });
  const preload = `--require ${JSON.stringify(join(packageRoot(), 'dist/packages/upgrade/src/migrations/listen.js'))}`;
  const env = {
    KNACK_MIGRATIONS: file,
    NODE_OPTIONS: `${context.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? ''} ${preload}`.trim(),
  };

  const owners = new Set(migrations.map((migration) => migration.package));
  const what = `${count(migrations.length, 'migration')} of ${nameSome([...owners])}`;
  context.logger.info(`running ${what}`);
  const before = tree.takeSnapshot();
  const args = [`--run-migrations=${relative(workspace, file)}`, '--no-create-commits', '--no-agentic'];
  await tree.capture(() => runNxMigrate(args, step, env));
  const { inside } = tree.edits(before, tree.takeSnapshot());
  await installEdits(site);

  const values = readJsonLines<Returned>(listening.log, 1);
  const returned = migrations.flatMap((migration) => {
    // Several migrations may have the same code.
    const isOfCode = ({ index }: Returned) => isDeepStrictEqual(listening.codes[index], migration.code);
    const value = values.findLast(isOfCode);
    return value ? [[migration, value] as const] : [];
  });
  return { line: `ran ${what}, which changed ${count(inside.length, 'file')}`, returned: new Map(returned) };
}
