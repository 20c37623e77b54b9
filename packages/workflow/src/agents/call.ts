import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Account,
  type AgentCommand,
  AgentError,
  type AgentRequest,
  createAgent,
  isModel,
  type NamedAgent,
  OverBudget,
} from '#agents';
import {
  describeResults,
  InstallError,
  listUnpassed,
  type Round,
  UNCACHED,
  watchIgnoredFiles,
} from '#checks';
import type { Budget } from '#config';
import {
  type EngineCommandOptions,
  extendContext,
  relocate,
  Scope,
  scrubberFor,
  type TaskContext,
} from '#core';
import { listFolder, treePath } from '#disk';
import type { Step } from '../kinds/kind';
import { allowancesOf, spendingLogOf, taskOf } from './budgets';
import { refuseWrittenSecrets } from './written-secrets';

const UNTOLD = {
  usd: 'what it costs, so no budget in dollars can hold it. Give it a "price", or limit its turns or time',
  tokens: 'its tokens, so no budget in tokens can hold it. Limit its turns or time',
};

export type Question = Omit<AgentRequest, 'meter' | 'writes' | 'commands'> & {
  budget?: Budget;
  /** What it may run. */
  checks?: Round;
  named?: Round[];
};

/** Asks an agent within the task's budgets. The prompt and the answer are kept as artifacts. */
export async function callAgent(
  { name, settings }: NamedAgent,
  { budget, checks, named = [], ...question }: Question,
  step: Step<unknown>,
) {
  const { context, workspace, place } = step;
  const scrubber = scrubberFor(context.env, context.inputs);
  // A stack trace would lead the agent out of its copy.
  const prompt = scrubber.text(
    step.isBesideRun ? relocate(question.prompt, place.root, step.tree.root) : question.prompt,
  );
  const earlier = listFolder(context.artifactsDir).filter((file) => /^answer(-\d+)?\.md$/.test(file)).length;
  const keep = (file: string, text: string) =>
    writeFileSync(join(context.artifactsDir, `${file}${earlier > 0 ? `-${earlier + 1}` : ''}.md`), text);
  keep('prompt', prompt);

  const agent = createAgent(settings, { workspace, origin: place.workspace });
  const call = { call: randomUUID(), run: context.runId, task: taskOf(context), agent: name, ...agent.about };
  const meter = new Account(spendingLogOf(place.stateDir, context.runId), call, allowancesOf(step, budget));
  const signal = AbortSignal.any([context.signal, meter.signal]);
  // A model has only our tools, which refuse ignored files and show no secret. A person edits while the run waits.
  const editsByItself = !isModel(settings) && settings.type !== 'person';
  const isWatched = editsByItself && step.isChecked && !step.readOnly;
  const run: TaskContext['run'] = (command, options: EngineCommandOptions = {}) => {
    const limited: EngineCommandOptions = {
      ...options,
      // Its own Nx would store a pass that rests on an edit to an ignored file, and the checks would replay that.
      env: isWatched ? { ...UNCACHED, ...options.env } : options.env,
      signal: options.signal ? AbortSignal.any([signal, options.signal]) : signal,
    };
    return context.run(command, limited);
  };
  const commands = [
    ...(checks?.checks.length ? [commandOf('checks', checks, signal)] : []),
    ...named.flatMap((round) => round.checks.map(({ name }) => commandOf(name, round, signal))),
  ];
  let answer = '';
  try {
    const request = { ...question, prompt, meter, commands, writes: writesOf(step) };
    const ask = () => agent.ask(request, extendContext(context, { signal, run }));
    const before = editsByItself && question.edits ? step.tree.takeSnapshot() : undefined;
    try {
      const askWatched = isWatched && !step.isBesideRun ? () => watchIgnoredFiles(step.site, ask) : ask;
      answer = (await step.tree.answeringFor(askWatched)).text;
    } finally {
      if (before && !context.signal.aborted) refuseWrittenSecrets(before, step);
    }
    return answer;
  } catch (thrown) {
    const error: unknown = meter.signal.aborted ? meter.signal.reason : thrown;
    if (error instanceof AgentError && !(error instanceof OverBudget))
      error.message = `agent "${name}": ${error.message}`;
    throw error;
  } finally {
    keep('answer', scrubber.text(answer));
    for (const unit of meter.close()) context.logger.warn(`Agent "${name}" does not tell ${UNTOLD[unit]}.`);
  }
}

export function artifactsOf({ artifactsDir }: TaskContext): string[] {
  return listFolder(artifactsDir).map((name) => join(artifactsDir, name));
}

function commandOf(name: string, round: Round, signal: AbortSignal): AgentCommand {
  return {
    name,
    scripts: round.checks.map(({ script }) => script),
    async run() {
      let results;
      try {
        ({ results } = await round.run({ signal }));
      } catch (error) {
        if (!(error instanceof InstallError)) throw error;
        return { passed: false, report: `${error.message}\n${error.digest}` };
      }
      const unpassed = listUnpassed(results);
      return {
        passed: unpassed.length === 0,
        report: describeResults(name === 'checks' ? unpassed : results),
      };
    },
  };
}

function writesOf({ tree, writes }: Step<unknown>): AgentRequest['writes'] {
  const scope = new Scope(writes);
  return {
    folders: [...new Set(writes.flatMap(({ base, negated }) => (negated ? [] : join(tree.root, base))))],
    contains: (file) => scope.contains(treePath(tree.root, file) ?? '..'),
  };
}
