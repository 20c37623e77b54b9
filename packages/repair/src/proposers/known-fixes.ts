// The fixes that instincts hold as text or as a command. Those that hold a rule are applied as rules.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError, Workspace } from '#agents';
import { type CheckResult, isDoubted, UNCACHED } from '#checks';
import { Scope } from '#core';
import { canWriteBack, isFile, readSaved, treePath } from '#disk';
import { commandsOf, planEdit, type Problem, recall, type StoredInstinct } from '#learning';
import { listRelevantFiles } from '../brief/files';
import { noteHarm } from '../lessons/instincts';
import { describeProblem } from '../lessons/problem';
import type { Edits, Proposer, Repair, Verdict } from '../state/proposal';
import { listOpenFailures } from '../state/queries';
import type { RepairStep } from '../state/step';
import { useLearning } from '../state/workspace';
import { collectInPlace } from './collect-edits';

export function proposeKnownFixes(repair: Repair): Proposer {
  const { state, step } = repair;
  const { helped, harmed } = state.experience;
  return async () => {
    const failures = step.job.instincts === false ? [] : listOpenFailures(state);
    const mayBeFlaky = (failure: CheckResult) =>
      failure.diagnosis?.category === 'test' &&
      failure.errors.some((error) => isDoubted(failure, error, state.chance));
    for (const failure of failures.filter((candidate) => !mayBeFlaky(candidate))) {
      const problem = describeProblem(failure, step);
      if (!problem) continue;
      for (const instinct of useLearning(step, (paths) => recall(paths, problem)) ?? []) {
        const { id } = instinct;
        const edits = [...helped, ...harmed].includes(id)
          ? undefined
          : await replay(instinct, problem, failure, step);
        if (!edits) continue;
        const hear = (verdict: Verdict) =>
          verdict.type === 'kept' ? helped.push(id) : noteHarm(id, verdict, repair);
        return {
          ...edits,
          by: `the known fix ${id}`,
          editor: 'rule',
          addressed: failure.errors,
          depth: edits.isInTree ? 'everything' : 'thorough',
          isHarmful: ({ comparison }) => comparison.hidesErrors || comparison.unhidden.length > 0,
          hear,
        };
      }
    }
    return undefined;
  };
}

/** An instinct is untrusted, so its edit may go only where a model's could. */
async function replay(
  instinct: StoredInstinct,
  problem: Problem,
  failure: CheckResult,
  step: RepairStep,
): Promise<Edits | undefined> {
  const { tree, context } = step;
  const script = commandsOf(instinct);
  const options = { cwd: join(tree.root, problem.folder), reject: false, env: UNCACHED };
  if (script) return collectInPlace(step, () => context.run(script, options));

  const writes = new Scope(step.writes);
  const workspace = new Workspace(step.workspace, tree.root, (file) =>
    writes.contains(treePath(tree.root, file) ?? '..'),
  );
  const locate = (path: string) => {
    try {
      return workspace.locate(path, 'write');
    } catch (error) {
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  };
  const read = (path: string) => {
    const file = locate(path);
    const text = file ? readSaved(file) : undefined;
    return text === undefined || canWriteBack(text) ? text : '';
  };
  const related = listRelevantFiles([failure], step).flatMap((file) => treePath(tree.root, file) ?? []);
  const mark = tree.takeSnapshot();
  const planned = [...(planEdit(instinct, problem, related, read) ?? [])];
  const texts = planned.flatMap(([given, text]) => {
    const file = locate(given);
    const path = file && (isFile(file) || !existsSync(file)) ? treePath(tree.root, file) : undefined;
    return path === undefined ? [] : { path, before: tree.entryAt(mark, path), text };
  });
  return texts.length > 0 && texts.length === planned.length ? { changes: tree.rewrite(texts) } : undefined;
}
