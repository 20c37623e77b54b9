// A screen for type errors that asks the warm TypeScript, and starts neither `tsc` nor Nx.
import { join, relative } from 'node:path';
import { type Change, scrubberFor } from '#core';
import { hidesOthers } from '#diagnose';
import type { CompilerError, StandIn } from '#types';
import type { ErrorSite } from '../errors/sites';
import { judge } from '../judge/judge';
import { toStorable } from '../judge/result';
import type { Round } from '../round/round';
import type { CheckedTree, KnownResult } from './checked-tree';
import { findPlainTsc, type PlainTsc } from './plain-tsc';

/** A change to any other file may alter the command, or call for an install or a sync. */
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

interface WarmCheck {
  /** Its result on the earlier tree. */
  earlier: KnownResult;
  call: PlainTsc;
}

/** What some checks would give on the tree as it stands. Gives nothing unless that can be said of them all. */
export async function screenWarm(
  chosen: readonly KnownResult[],
  before: CheckedTree,
  round: Round,
): Promise<Pick<CheckedTree, 'mark' | 'results'> | undefined> {
  const { site } = round;
  const checks = before.results.flatMap((earlier) => {
    const isChosen = chosen.some(({ id }) => id === earlier.id);
    const call = isChosen && hasOnlyTypeErrors(earlier) && findPlainTsc(earlier, site);
    return call ? { earlier, call } : [];
  });
  if (checks.length === 0 || checks.length < chosen.length) return undefined;
  const mark = site.tree.takeSnapshot();
  const earlierTexts = toStandIns(site.tree.changes(before.mark, mark), round);
  if (!earlierTexts) return undefined;

  for (const check of checks.filter(({ earlier }) => earlier.warmOn !== before.mark.content)) {
    const reproduced = await runWarm(check, earlierTexts, round);
    if (reproduced && listPlaces(reproduced.errors) === listPlaces(check.earlier.errors)) continue;
    round.context.logger.debug(`a warm TypeScript does not reproduce \`${check.earlier.command}\``);
    return undefined;
  }

  const results: KnownResult[] = [];
  for (const check of checks) {
    const result = await runWarm(check, [], round);
    if (!result) return undefined;
    results.push({ ...result, warmOn: mark.content });
  }
  return { mark, results };
}

function hasOnlyTypeErrors({ errors, old = [], diagnosis }: KnownResult): boolean {
  const isTypeError = (error: ErrorSite) => /^TS\d+$/.test(error.code ?? '') && !hidesOthers(error);
  return errors.length > 0 && errors.every(isTypeError) && old.length === 0 && diagnosis?.omitted === 0;
}

/** The files as they were before some changes, if all of those are to source files. */
function toStandIns(changes: Change[], { site: { tree } }: Round): StandIn[] | undefined {
  const ofFiles = changes.filter(({ before, after }) =>
    [before, after].some((entry) => entry && entry.type !== 'folder'),
  );
  if (ofFiles.length === 0 || !ofFiles.every(({ path }) => SOURCE_FILE.test(path))) return undefined;
  return ofFiles.map(({ path, before }) => ({
    path: join(tree.root, path),
    text: tree.text(before) ?? null,
  }));
}

/** The errors are printed as `tsc` prints them and read as its output is, which gives them the same identity. */
async function runWarm(
  { earlier, call }: WarmCheck,
  standIns: StandIn[],
  { types, site, context }: Round,
): Promise<KnownResult | undefined> {
  const errors = await types.listErrors(call, standIns);
  context.signal.throwIfAborted();
  if (!errors) return undefined;
  const { id, checks, command, task, cwd, durationMs } = earlier;
  const { env, inputs } = site.context;
  const lines = errors.map((error) => printError(error, call.cwd));
  const output = scrubberFor(env, inputs).text(lines.join(''));
  const printed = { command, task, cwd, durationMs, output, exitCode: errors.length > 0 ? 2 : 0 };
  return toStorable({ ...judge(printed, { workspace: site.workspace, env }), id, checks });
}

function printError({ code, message, place }: CompilerError, cwd: string): string {
  const prefix = place
    ? `${relative(cwd, place.path).replaceAll('\\', '/')}(${place.line},${place.column}): `
    : '';
  return `${prefix}error TS${code}: ${message}\n`;
}

function listPlaces(errors: readonly ErrorSite[]): string {
  const places = errors.map(({ id, line, column, category }) => `${id}:${line}:${column}:${category}`);
  return [...new Set(places)].sort().join();
}
