import { checkingOptions, type Host, judgeCommand, runCheck } from '#checks';
import { type EngineTask, startRun } from '#core';
import { plainText } from '#diagnose';
import type { ToolUse } from '../plan/detect';
import type { StagePlan } from '../plan/plan';
import { type Stage, STAGES } from '../plan/project';
import { type Attempt, type Attempts, hasFailed } from '../report/attempt';
import { expectedToPass } from './last-pass';
import type { Batch, Pipeline } from './pipeline';
import { attemptTargets, targetsOf } from './targets';
import { callOf } from './tools';

/**
 * Runs the stages of all projects as one run of the engine, and adds to `attempts`. A failed stage is no
 * failed task, because the engine would stop the other projects for it.
 */
export async function checkStages(batch: Batch, attempts: Map<Pipeline, Attempts>, host: Host) {
  const { place, pipelines, parallel } = batch;
  const { workspace } = place;
  const tasks: EngineTask[] = [];
  const lastTask = new Map<Pipeline, string>();
  const asked = new Set<StagePlan>();
  const unbuilt = new Set<StagePlan>();
  let lastNx: string | undefined;

  const record = (pipeline: Pipeline, stage: Stage, attempt: Attempt) => {
    const known = attempts.get(pipeline) ?? {};
    attempts.set(pipeline, { ...known, [stage]: [...(known[stage] ?? []), attempt] });
  };
  const reaches = (pipeline: Pipeline, stage: Stage) =>
    pipeline.continue ||
    !STAGES.slice(0, STAGES.indexOf(stage)).some((earlier) =>
      attempts.get(pipeline)?.[earlier]?.some(hasFailed),
    );
  const add = (task: EngineTask, members: Pipeline[], after?: string) => {
    const needs = [after, ...members.map((member) => lastTask.get(member))].filter((id) => id !== undefined);
    tasks.push({ ...task, needs: [...new Set(needs)] });
    for (const member of members) lastTask.set(member, task.id);
  };

  const unstoppable = new Set([
    ...pipelines.filter((pipeline) => pipeline.continue),
    ...expectedToPass(batch),
  ]);

  /** The targets that a stage's Nx runs for a pipeline, and the builds that its supplied tools wait for. */
  function requestsOf(pipeline: Pipeline, stage: Stage) {
    const from = STAGES.indexOf(stage);
    const stages = unstoppable.has(pipeline) ? STAGES.slice(from) : [stage];
    const open = pipeline.plans.filter(
      (plan) => stages.includes(plan.stage) && !asked.has(plan) && !attempts.get(pipeline)?.[plan.stage],
    );
    return open.flatMap((plan) => targetsOf(plan, pipeline).map((request) => ({ pipeline, plan, request })));
  }

  function addTargets(stage: Stage): void {
    const hasTargets = (pipeline: Pipeline) =>
      pipeline.plans.some((plan) => plan.stage === stage && targetsOf(plan, pipeline).length > 0);
    const members = pipelines.filter(hasTargets);
    if (members.length === 0) return;
    const due = () =>
      pipelines
        .filter(
          (pipeline) => reaches(pipeline, stage) && (members.includes(pipeline) || unstoppable.has(pipeline)),
        )
        .flatMap((pipeline) => requestsOf(pipeline, stage));
    const task: EngineTask = {
      id: stage,
      condition: () => due().length > 0,
      async execute(context) {
        const requests = due();
        const made = await attemptTargets(
          requests.map(({ request }) => request),
          context,
          batch,
        );
        for (const [index, { pipeline, plan }] of requests.entries()) {
          const attempt = made[index] as Attempt;
          asked.add(plan);
          if (plan.by === 'targets') record(pipeline, plan.stage, attempt);
          else if (hasFailed(attempt)) {
            unbuilt.add(plan);
            record(pipeline, plan.stage, {
              ...attempt,
              problem: `It needs \`${attempt.command}\`, which failed.`,
            });
          }
        }
      },
    };
    // Two Nx at once might both build what their targets depend on.
    add(task, members, lastNx);
    lastNx = task.id;
  }

  function addTool(pipeline: Pipeline, plan: StagePlan, use: ToolUse, args: string[], index: number): void {
    const { stage } = plan;
    const { name, folder } = pipeline.project;
    const id = `${name}: ${stage} (${use.tool.name}${index > 0 ? ` ${index + 1}` : ''})`;
    const execute: EngineTask['execute'] = async (context) => {
      const call = callOf(use, args, { workspace, folder, dotenv: pipeline.dotenv });
      if ('problem' in call)
        return record(pipeline, stage, {
          command: use.tool.name,
          exitCode: null,
          output: '',
          durationMs: 0,
          ...call,
        });
      const result = await runCheck(context, call.command, call.options);
      context.signal.throwIfAborted();
      const { exitCode, output, startError } = result;
      const idle = exitCode !== 0 && use.tool.foundNothing?.test(plainText(output));
      const problem = startError && `It could not start: ${startError}.`;
      const judged = judgeCommand(result, { workspace, context }, { cwd: call.options.cwd });
      record(pipeline, stage, { ...judged, idle, problem });
    };
    add({ id, condition: () => reaches(pipeline, stage) && !unbuilt.has(plan), execute }, [pipeline]);
  }

  for (const stage of STAGES) {
    addTargets(stage);
    for (const pipeline of pipelines) {
      const plan = pipeline.plans.find((one) => one.stage === stage);
      if (plan?.by !== 'tools') continue;
      const calls = plan.uses.flatMap((use) => use.check.map((args) => ({ use, args })));
      for (const call of calls) {
        const index = calls.filter(({ use }) => use.tool === call.use.tool).indexOf(call);
        addTool(pipeline, plan, call.use, call.args, index);
      }
    }
  }
  const options = { ...checkingOptions(place, host), cwd: workspace, concurrency: parallel };
  return startRun({ name: 'pipeline', tasks }, options);
}
