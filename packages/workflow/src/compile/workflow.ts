import { claimSynced, isCi, type RunSite } from '#checks';
import { type EngineContext, type EngineTask, type EngineWorkflow, listFiles } from '#core';
import { nameSome } from '#terminal';
import { mustPassFirst } from '../file/owned-checks';
import { compileFinalChecks } from './final-checks';
import { compileItemChecks, concludeItems } from './foreach';
import { agentsOf, type PreparedJob } from '../job/prepare';
import { kinds } from '../kinds';
import { contextIn, workspaceOf } from './frame';
import { compileTasks, outermostLevel } from './graph';
import { siteOf } from './site';
import { compileChecks } from './verify';

const BEFORE = ' (before)';

/** A job as the engine runs it: checks of the untouched tree if an agent may be called, the tasks, the checks. */
export function compileWorkflow(prepared: PreparedJob, { isolated }: { isolated: boolean }): EngineWorkflow {
  const { definition } = prepared;
  const level = outermostLevel(prepared);
  const first = agentsOf(prepared).length > 0 ? mustPassFirst(definition) : [];
  const renamed = first.map((entry) => ({ ...entry, id: entry.id + BEFORE }));
  const baseline = withRole('baseline', compileChecks(level, [], renamed));
  const tasks = compileTasks(
    level,
    baseline.slice(-1).map(({ id }) => id),
  );
  const checks = compileFinalChecks(
    prepared,
    tasks.map(({ id }) => id),
  );
  const ids = [...tasks, ...checks].map(({ id }) => id);

  return {
    name: definition.name,
    tasks: [...baseline, ...tasks, ...checks, ...compileItemChecks(tasks, ids)],
    explain: explainWith([...baseline, ...checks]),
    keepsEdits: ({ id, outputs }) =>
      outputs.outcome === 'partial' && tasks.some((task) => task.id === id && task.type === 'fix'),
    describeShortfall: (context) =>
      [concludeItems(tasks, prepared, context), ...tasks.map((task) => describeNotUpgraded(task, context))]
        .filter(Boolean)
        .join('. '),
    async claim(outside, context) {
      const site = outermostSite(prepared, context);
      const paths = outside.map(({ path }) => path);
      await claimSynced(paths, site.tree.start, site.tree.takeSnapshot(), site);
    },
    accept({ inside, outside }) {
      const changed = listFiles([...inside, ...outside]).map(({ path }) => path);
      if (definition.settings.edits === false && changed.length > 0) {
        const orYours = isolated || isCi() ? '' : ', unless you did';
        return `the workflow says "edits: false", but its tasks changed ${nameSome(changed)}${orYours}`;
      }
      if (outside.length === 0) return undefined;
      const paths = nameSome(outside.map(({ path }) => path));
      return `the tasks changed ${paths}, outside "writes". If they may, add a glob for it to "writes" in ${definition.shown}`;
    },
  };
}

/** For what a run does on behalf of no task of its workflow. */
export function outermostSite(prepared: PreparedJob, context: EngineContext): RunSite {
  const frame = outermostLevel(prepared).frame(context);
  return siteOf(prepared, workspaceOf(frame, context), contextIn(frame, context), context);
}

/** Says whether a check that failed was failing already, by running it on the restored tree if need be. */
export function explainWith(checks: readonly EngineTask[]): EngineWorkflow['explain'] {
  return (id) => {
    const check = checks.find((one) => one.id === id);
    if (!check || kinds.some((kind) => kind.key === check.type && kind.comparative)) return undefined;
    const subject = `the check \`${check.description}\``;
    return {
      timeoutMs: check.timeoutMs,
      async reword(context) {
        if (check.role === 'baseline') {
          return `${subject} was already failing before the run, so no agent was called. Fix that first, or give the check "before: any"`;
        }
        const first = checks.find((one) => one.id === id + BEFORE);
        const passed =
          (first?.fingerprint === check.fingerprint &&
            context.results[id + BEFORE]?.status === 'succeeded') ||
          (await check.execute(context))?.error === undefined;
        return passed
          ? `${subject} fails with these edits, and passed before the run`
          : `${subject} fails, and was already failing before the run`;
      },
    };
  };
}

function describeNotUpgraded({ id, type }: EngineTask, { results }: EngineContext): string | undefined {
  const names = type === 'fix' ? (results[id]?.outputs.notUpgraded as string[] | undefined) : undefined;
  return names?.length
    ? `task "${id}" could not upgrade ${names.join(', ')}. The other upgrades are kept`
    : undefined;
}

function withRole(role: EngineTask['role'], tasks: EngineTask[]): EngineTask[] {
  return tasks.map((task) => Object.assign(task, { role }));
}
