// Ignored files that changed while an agent worked. Whether it or the user changed them is not known.
import type { Environment } from '#core';
import { nameSome } from '#terminal';
import type { NxSite } from '../nx/start';
import { type CheckResult, hasFailed, hasPassed } from '../result';
import { type IgnoredEdit, isSameState, readState, writeStates } from './file-state';

const UNCACHED = { NX_SKIP_NX_CACHE: 'true' };

interface Doubt extends IgnoredEdit {
  rescue: string;
  /** The checks have been seen to do no better with it. */
  isTried?: boolean;
}

interface Doubts {
  byPath: Map<string, Doubt>;
  /** Rounds take turns while there are doubts, or one would see the files that another has brought back. */
  turn: Promise<unknown>;
  putBack: string[];
  warnings: Set<string>;
}

/** Runs the checks, or only those of some results, with more variables. */
type RunChecks = (env?: Environment, again?: readonly CheckResult[]) => Promise<CheckResult[]>;

const doubtsByWorkspace = new Map<string, Doubts>();

export function doubtEdits(edits: readonly IgnoredEdit[], rescue: string, site: NxSite): void {
  const { byPath } = doubtsOf(site.workspace);
  warnOnce(`The checks run without the change to ${nameEdits(edits)}`, rescue, site);
  for (const edit of edits) {
    const earlier = byPath.get(edit.path);
    const continuesEarlier = earlier && isSameState(earlier.after, edit.before);
    byPath.set(edit.path, { ...edit, before: continuesEarlier ? earlier.before : edit.before, rescue });
  }
}

/** The results never rest on a doubted change. One that would make a check do better is put back for good. */
export function checkWithoutIgnoredEdits(site: NxSite, runChecks: RunChecks): Promise<CheckResult[]> {
  const doubts = doubtsOf(site.workspace);
  if (doubts.byPath.size === 0) return runChecks();
  const check = async () => {
    const results = await runWithout(doubts, runChecks);
    await tryWith(doubts, results.filter(hasFailed), site, runChecks);
    return results;
  };
  const checked = doubts.turn.then(check, check);
  doubts.turn = checked;
  return checked;
}

export function notePutBack(edits: readonly IgnoredEdit[], rescue: string, site: NxSite): void {
  const doubts = doubtsOf(site.workspace);
  doubts.putBack = [...doubts.putBack, ...edits.map(({ path }) => path)];
  warnOnce(`Put back ${nameEdits(edits)}`, rescue, site);
}

/** The paths that have been put back since the last call. */
export function takePutBack(workspace: string): string[] {
  return doubtsOf(workspace).putBack.splice(0);
}

async function runWithout(doubts: Doubts, runChecks: RunChecks): Promise<CheckResult[]> {
  writeStates(keepUnsaved(doubts, 'after'), 'before');
  try {
    return await runChecks();
  } finally {
    writeStates(keepUnsaved(doubts, 'before'), 'after');
  }
}

async function tryWith(
  doubts: Doubts,
  failures: CheckResult[],
  site: NxSite,
  runChecks: RunChecks,
): Promise<void> {
  const untried = [...doubts.byPath.values()].filter(({ isTried }) => !isTried);
  if (untried.length === 0 || failures.length === 0) return;
  site.context.logger.info(`checking whether ${nameEdits(untried)} would change the result`);
  const results = await runChecks(UNCACHED, failures);
  for (const doubt of untried) doubt.isTried = true;
  const doesBetter = (failure: CheckResult) => {
    const result = results.find(({ id }) => id === failure.id);
    return (
      result && (hasPassed(result) || (hasFailed(result) && result.errors.length < failure.errors.length))
    );
  };
  if (!failures.some(doesBetter)) return;

  const edits = keepUnsaved(doubts, 'after');
  doubts.byPath.clear();
  writeStates(edits, 'before');
  for (const rescue of new Set(edits.map((edit) => edit.rescue))) {
    const rescued = edits.filter((edit) => edit.rescue === rescue);
    notePutBack(rescued, rescue, site);
  }
}

/** A file that has been written again, by the user or by a check, is no longer the agent's. */
function keepUnsaved({ byPath }: Doubts, expected: 'before' | 'after'): Doubt[] {
  for (const doubt of byPath.values())
    if (!isSameState(readState(doubt.file), doubt[expected])) byPath.delete(doubt.path);
  return [...byPath.values()];
}

/** An agent may make the same edit in each of its attempts. */
function warnOnce(what: string, rescue: string, { workspace, context }: NxSite): void {
  const { warnings } = doubtsOf(workspace);
  const key = `${context.runId} ${what}`;
  const message = `${what}: it changed while the agent worked, and git ignores it. To see the change: knack diff ${rescue}`;
  context.logger[warnings.has(key) ? 'info' : 'warn'](message);
  warnings.add(key);
}

function nameEdits(edits: readonly IgnoredEdit[]): string {
  return nameSome(edits.map(({ path }) => path));
}

function doubtsOf(workspace: string): Doubts {
  const doubts = doubtsByWorkspace.get(workspace) ?? {
    byPath: new Map(),
    turn: Promise.resolve(),
    putBack: [],
    warnings: new Set(),
  };
  doubtsByWorkspace.set(workspace, doubts);
  return doubts;
}
