import { type CommandResult, type EngineTask, startRun } from '#core';
import { plainText } from '#diagnose';
import type { Host } from '../../runs/origin';
import type { ToolUse } from '../plan/detect';
import { type Stage, STAGES } from '../plan/project';
import { type Attempt, type Attempts, hasFailed } from './attempt';
import { checkingOptions, runCheck, wholeOutput } from './logged';
import type { Batch, Pipeline } from './pipeline';
import { runTargets } from './targets';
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
  const logged = new Map<string, { attempt: Attempt; result: CommandResult }>();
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

  function addTargets(stage: Stage): void {
    const members = pipelines.flatMap((pipeline) => {
      const plan = pipeline.plans.find((one) => one.stage === stage);
      const isDone = attempts.get(pipeline)?.[stage] !== undefined;
      return plan?.by === 'target' && !isDone
        ? [{ pipeline, project: pipeline.project.name, name: plan.name }]
        : [];
    });
    if (members.length === 0) return;
    const due = () => members.filter(({ pipeline }) => reaches(pipeline, stage));
    const task: EngineTask = {
      id: stage,
      condition: () => due().length > 0,
      async execute(context) {
        const results = await runTargets(due(), context, { workspace, parallel });
        for (const { pipeline, project } of members) {
          const attempt = results.get(project);
          if (attempt) record(pipeline, stage, attempt);
        }
      },
    };
    // Two Nx at once might both build what their targets depend on.
    add(
      task,
      members.map(({ pipeline }) => pipeline),
      lastNx,
    );
    lastNx = task.id;
  }

  function addTool(pipeline: Pipeline, stage: Stage, use: ToolUse, args: string[], index: number): void {
    const { name, folder } = pipeline.project;
    const id = `${name}: ${stage} (${use.tool.name}${index > 0 ? ` ${index + 1}` : ''})`;
    const execute: EngineTask['execute'] = async (context) => {
      const call = callOf(use, args, { workspace, folder });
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
      const { command, exitCode, output, startError, metrics } = result;
      const idle = exitCode !== 0 && use.tool.foundNothing?.test(plainText(output));
      const problem = startError && `It could not start: ${startError}.`;
      const attempt = { command, exitCode, output, durationMs: metrics.wallMs, idle, problem };
      logged.set(id, { attempt, result });
      record(pipeline, stage, attempt);
    };
    add({ id, condition: () => reaches(pipeline, stage), execute }, [pipeline]);
  }

  for (const stage of STAGES) {
    addTargets(stage);
    for (const pipeline of pipelines) {
      const plan = pipeline.plans.find((one) => one.stage === stage);
      for (const use of plan?.by === 'tools' ? plan.uses : [])
        use.check.forEach((args, index) => addTool(pipeline, stage, use, args, index));
    }
  }
  const options = { ...checkingOptions(place, host), cwd: workspace, concurrency: parallel };
  const run = await startRun({ name: 'pipeline', tasks }, options);
  for (const { id, logFile } of run.tasks) {
    const { attempt, result } = logged.get(id) ?? {};
    if (attempt && result) attempt.output = wholeOutput(result, logFile);
  }
  return run;
}
