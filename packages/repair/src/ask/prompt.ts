import { isAbsolute, relative, resolve } from 'node:path';
import { type CheckResult, commandsOf, describeResult } from '#checks';
import { type Change, renderDiff, scrubberFor, treeOf } from '#core';
import { programsIn } from '#diagnose';
import { isFile, treePath } from '#disk';
import { listErrorFiles } from '../measure/result-facts';
import { importedBy } from './script-imports';
import type { RepairStep } from '../step';

const MOST_FILES = 6;
const MOST_TRIES_TOLD = 4;
const DIFF_CHARACTERS = 1200;

export const INSTRUCTION =
  'Find the cause in the code, and mend it. An edit that changes or skips a test, silences an error or the type checker, ' +
  'or changes how the checks run is rejected. If a test is wrong, or you cannot mend this, that is a fine answer: ' +
  'change nothing, and reply with a line that starts with "DECLINE:" and gives your reason.';

/** The reason, if an answer declines. */
export function readDecline(answer: string): string | undefined {
  return /^[\s*_>`#-]*DECLINED?[*_`]*:[*_`\s]*(.*)/m
    .exec(answer)?.[1]
    ?.trim()
    .slice(0, 500)
    .replace(/^$/, 'no reason given');
}

/** One thing that was tried, and what came of it. */
export interface Try {
  by: string;
  outcome: string;
  diff?: string;
  /** Holds what was undone in the user's tree. */
  rescue?: string;
}

/** The files that the errors name, or else the check's own script, and what those import. */
export function relevantFiles(failures: readonly CheckResult[], step: RepairStep): string[] {
  const { workspace, context } = step;
  const named = failures.flatMap((failure) => {
    const commands = commandsOf(failure, step);
    const folders = [...commands.map(({ folder }) => folder), context.cwd, workspace];
    return [
      ...listErrorFiles(failure, step).flatMap(
        (file) => folders.map((folder) => resolve(folder, file.replace(/^file:\/\//, ''))).find(isFile) ?? [],
      ),
      ...commands.flatMap(({ command, folder }) => programsIn(command, folder)),
    ];
  });
  const isOurs = (file: string) => !/(^|\/)node_modules\//.test(treePath(workspace, file) ?? 'node_modules/');
  return importedBy([...new Set(named)].filter(isOurs).slice(0, MOST_FILES / 2 + 1))
    .filter(isOurs)
    .slice(0, MOST_FILES);
}

export async function diffForPrompt(changes: Change[], { place, context }: RepairStep): Promise<string> {
  const diff = (await renderDiff(treeOf(place), { changes })).replace(/^(diff|---) .*\n/gm, '');
  const clean = scrubberFor(context.env, context.inputs).text(diff).trimEnd();
  return clean.length > DIFF_CHARACTERS ? `${clean.slice(0, DIFF_CHARACTERS)}\n(and more)` : clean;
}

export function promptFor(
  failures: readonly CheckResult[],
  files: string[],
  tries: readonly Try[],
  more: string | undefined,
  { context: { cwd }, workspace }: RepairStep,
): string {
  const folder = treePath(workspace, cwd);
  const hasRootPaths =
    folder &&
    failures.some((failure) => listErrorFiles(failure, { workspace }).some((file) => isAbsolute(file)));
  return [
    failures.length > 1 ? 'These checks fail:' : 'This check fails:',
    ...failures.map(describeResult),
    hasRootPaths &&
      `The paths above start at the workspace's root. You are in ${folder}, where those below start.`,
    files.length > 0 && `Look first at: ${files.map((file) => relative(cwd, file)).join(', ')}`,
    describeTries(tries),
    more,
    INSTRUCTION,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function describeTries(tries: readonly Try[]): string {
  const told = tries
    .slice(-MOST_TRIES_TOLD)
    .map(({ by, outcome, diff }) => `- ${by}: ${outcome}${diff ? `\n${diff}` : ''}`);
  return told.length > 0 ? `Already tried:\n${told.join('\n')}` : '';
}
