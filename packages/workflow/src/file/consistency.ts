import { type InputProblem, suggest } from '#config';
import { checkGraph, describeGraphProblem } from '#core';
import type { Definition } from './definition';
import { REPEATABLE_KINDS } from './foreach';
import { checkExpressions } from './references';

export function checkNeeds({ tasks, verify }: Definition): InputProblem[] {
  const ids = tasks.map(({ id }) => id);
  return checkGraph([...tasks, ...verify]).map((problem) => {
    const at =
      problem.index < tasks.length ? ['tasks', problem.index] : ['verify', problem.index - tasks.length];
    const hint =
      problem.kind === 'unknown-need'
        ? suggest(
            problem.need,
            ids.filter((id) => id !== problem.id),
          )
        : '';
    const implied =
      problem.kind === 'cycle' && tasks.some(({ id, spec }) => problem.cycle.includes(id) && !spec.needs);
    const message = `${describeGraphProblem(problem)}${hint}${implied ? ' A task with no "needs" follows the one above it.' : ''}`;
    return { path: [...at, problem.kind === 'duplicate-id' ? 'id' : 'needs'], message };
  });
}

export function checkReferences({ tasks, verify, settings, references }: Definition): InputProblem[] {
  const visible = { inputs: Object.keys(settings.inputs ?? {}), allTasks: tasks.map(({ id }) => id) };
  const needsOf = new Map(tasks.map(({ id, needs }) => [id, needs]));
  const precedes = (later: string) => (earlier: string) => {
    const reached = new Set(needsOf.get(later));
    for (const id of reached) {
      if (id === earlier) return true;
      for (const need of needsOf.get(id) ?? []) reached.add(need);
    }
    return false;
  };
  const { env, worktree, writes, ignored, cache, outputs } = settings;
  return [
    ...tasks.flatMap(({ id, kind, spec: { undo, foreach, ...spec } }, index) => {
      // What a task's checks are given must also be known where the edits are only applied.
      const checking =
        kind.checks && !foreach
          ? { [kind.key]: Reflect.get(spec, kind.key) as unknown, env: spec.env, cwd: spec.cwd }
          : {};
      const earlier = precedes(id);
      const ownToo = (task: string) => task === id || earlier(task);
      const { verify: checks = [], writes: own, ...list } = foreach ?? {};
      const ofTask = { ...visible, precedes: earlier, hasItem: foreach !== undefined };
      const inForeach = ['tasks', index, 'foreach'];
      return [
        ...checkExpressions(spec, ['tasks', index], ofTask, references),
        ...checkExpressions(list, inForeach, { ...ofTask, hasItem: false }, references),
        ...checkExpressions(checks, [...inForeach, 'verify'], ofTask, references),
        ...checkExpressions(own, [...inForeach, 'writes'], ofTask, references),
        ...checkExpressions(checking, ['tasks', index], visible, []).filter(({ message }) =>
          message.includes('cannot be used here'),
        ),
        ...checkExpressions({ undo }, ['tasks', index], { ...visible, precedes: ownToo }, references),
      ];
    }),
    ...verify.flatMap(({ spec }, index) => checkExpressions(spec, ['verify', index], visible, references)),
    ...checkExpressions({ env, worktree, writes, ignored, cache }, [], visible, references),
    ...checkExpressions({ outputs }, [], { ...visible, precedes: () => true }, references),
  ];
}

export function checkSettings({ settings }: Definition): InputProblem[] {
  const isSet = { approve: settings.approve, writes: settings.writes?.length };
  const pointless =
    settings.edits === false ? (['approve', 'writes'] as const).filter((key) => isSet[key]) : [];
  return pointless.map((key) => ({
    path: [key],
    message: `"${key}" is about edits, and this workflow says "edits: false". Remove one.`,
  }));
}

export function checkForeach({ tasks }: Definition): InputProblem[] {
  return tasks.flatMap(({ kind, spec }, index) => {
    const at = (key: string, message: string) => [{ path: ['tasks', index, key], message }];
    if (!spec.foreach) return [];
    if (!REPEATABLE_KINDS.includes(kind.key))
      return at(
        'foreach',
        `"${kind.key}" cannot run for each item. These can: ${REPEATABLE_KINDS.join(', ')}.`,
      );
    if (spec.undo !== undefined)
      return at('undo', 'an item is dropped by taking back its edits, so "foreach" cannot have an "undo".');
    return [];
  });
}
