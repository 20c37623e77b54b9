import { type Invocation, planProjects, prepareProjects, renderPlan, renderPlanEnding } from '#batch';
import { configuration } from '#config';
import { requireRun } from '#core';
import { plainText } from '#diagnose';
import { outputFolder } from '#disk';
import {
  describeSaving,
  editsOf,
  renderEnding,
  renderProject,
  showDiff,
  unifiedDiffOf,
  viewOf,
} from '#report';
import { PLAIN, styleFor } from '#terminal';

export interface TargetResult {
  /** The project's. */
  id: string;
  success: boolean;
  terminalOutput: string;
}

export async function reportRun({ place, members }: Invocation, runId: string): Promise<TargetResult[]> {
  const run = requireRun(place.stateDir, runId);
  const view = viewOf(run);
  const options = { style: styleFor(process.stdout), cwd: place.workspace };
  const diff =
    view.status === 'waiting'
      ? plainText(showDiff(await unifiedDiffOf(run, editsOf(run, 'waiting')), PLAIN))
      : '';
  const sections = view.parts.map((part): Section => {
    const { job, cache } = members.find(({ id }) => id === part.id) ?? {};
    const success = part.status === 'succeeded';
    const stored =
      success && job && cache?.flags ? `  Outputs: ${outputFolder(job.folder, cache.target)}\n` : '';
    const text = renderProject(part, options) + stored;
    const answer = part.steps.findLast(({ type }) => type === 'agent');
    const saving = part.spent ? `  ${describeSaving(part.spent).replace(':', ' at each replay:')}\n` : '';
    const replayed = `${part.id} passed in run ${runId}.\n${stored}${answer ? `  The agent's answer is in artifacts/${answer.id}/answer.md there.\n` : ''}${saving}`;
    return {
      id: part.id,
      success,
      text,
      brief: stored ? replayed : success ? '' : `${part.status}: see the summary above\n`,
    };
  });
  return deliver(sections, `${diff}${renderEnding(view, options)}`);
}

export async function reportPlan(invocation: Invocation): Promise<TargetResult[]> {
  const { budget, place } = invocation;
  const { projects, notes } = await prepareProjects(invocation);
  const plans = await planProjects(projects, { ...invocation.options, budget });
  const sections = invocation.members.map(({ id }): Section => {
    const plan = plans.find((one) => one.id === id);
    return {
      id,
      success: plan !== undefined,
      text: plan ? renderPlan(plan) : plainText(`${notes[id]?.error?.message}\n`),
      brief: '',
    };
  });
  return deliver(
    sections,
    renderPlanEnding(plans, { ...configuration().readConfig(place.workspace).budget, ...budget }),
  );
}

interface Section {
  id: string;
  success: boolean;
  text: string;
  /** What Nx gets as the task's output once `text` has been shown. It replays this on a cache hit. */
  brief: string;
}

/**
 * `run-many` hides the output of tasks that passed, so the summary goes to our own stdout. Under Nx's
 * terminal UI, and in GitHub's folded logs, that is what gets hidden, so there it goes with the tasks.
 */
function deliver(sections: Section[], ending: string): TargetResult[] {
  if (isFolded()) {
    const last = sections.length - 1;
    return sections.map(({ id, success, text }, index) => ({
      id,
      success,
      terminalOutput: index === last ? `${text}\n${ending}` : text,
    }));
  }
  process.stdout.write(`\n${[...sections.map(({ text }) => text), ending].join('\n')}`);
  return sections.map(({ id, success, brief }) => ({ id, success, terminalOutput: brief }));
}

export function isFolded(): boolean {
  return process.env.NX_TUI === 'true' || process.env.GITHUB_ACTIONS === 'true';
}
