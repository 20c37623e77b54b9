import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Account, AgentError, createAgent, OverBudget, SpendingLog } from '#agents';
import { type Config, listKeysInUse } from '#config';
import { OWNERS, scrubberFor, withholdKeys } from '#core';
import { messageOf } from '#disk';
import { type Analyst, type LearningPaths, ownerOf, type Reply } from '#learning';
import { milliseconds } from '../fields/schemas';
import { askAlone } from './alone';
import { limitsOf } from './budgets';
import { readerFor } from './structured';

const CONTEXT_TOKENS = 16_384;
const BACKGROUND_BUDGET = { turns: 100 };
const BUSY = /answered (?:429|503|529)|rate.?limit|overloaded|too many requests/i;

/** The observer's agent, if the configuration names one. It gets no tools, and starts in an empty folder. */
export function analystOf(
  home: LearningPaths,
  config: Config,
  { background = false } = {},
): Analyst | undefined {
  const {
    agent: name,
    timeout,
    contextTokens,
    budget = background ? BACKGROUND_BUDGET : {},
  } = config.observer;
  const settings = name === undefined ? undefined : config.agents[name];
  if (name === undefined || !settings) return undefined;
  withholdKeys(listKeysInUse(config));
  const agent = createAgent(settings, { workspace: home.workspace });
  const allowance = { whose: "the observer's daily", limits: limitsOf(budget), covers: () => true };
  const read = readerFor({ type: 'object', required: ['instincts'] });
  // Outside the workspace, where a coding agent finds no instructions, settings or hooks of ours.
  const cwd = join(dirname(home.pool), ownerOf(home));

  async function ask(prompt: string, schema: Record<string, unknown>, signal: AbortSignal): Promise<Reply> {
    const day = join(home.folder, 'observer/spending', new Date().toLocaleDateString('sv'));
    rmSync(cwd, { recursive: true, force: true });
    for (const folder of [day, cwd]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const call = { call: randomUUID(), run: 'observer', task: 'observe', agent: name ?? '', ...agent.about };
    const meter = new Account(new SpendingLog(day), call, Object.keys(budget).length > 0 ? [allowance] : []);
    const late = AbortSignal.timeout(milliseconds(timeout));
    try {
      const request = {
        prompt: scrubberFor(process.env, {}).text(prompt),
        edits: false,
        toolless: true,
        schema,
        meter,
      };
      const stop = AbortSignal.any([signal, meter.signal, late]);
      const { text } = await askAlone((context) => agent.ask(request, context), {
        cwd,
        env: { [OWNERS]: ownerOf(home) },
        signal: stop,
        artifactsDir: cwd,
      });
      // An answer that came while it was being ended is not to be trusted.
      stop.throwIfAborted();
      const reading = read(text);
      return reading.fault === undefined
        ? reading
        : { fault: `its answer is of no use: ${reading.fault}`, blame: 'batch' };
    } catch (thrown) {
      const error: unknown = meter.signal.aborted ? meter.signal.reason : thrown;
      if (error instanceof OverBudget) return { fault: error.message, blame: 'budget' };
      if (late.aborted) return { fault: `it gave no answer within ${timeout}`, blame: 'batch' };
      const { permanent, digest = '' } = error instanceof AgentError ? error.details : {};
      const fault = scrubberFor(process.env, {}).text(`${messageOf(error)} ${digest}`.trim());
      return { fault, blame: permanent || BUSY.test(fault) ? 'agent' : 'batch' };
    } finally {
      meter.close();
      rmSync(cwd, { recursive: true, force: true });
    }
  }
  const own = 'contextTokens' in settings ? settings.contextTokens : undefined;
  return { contextTokens: contextTokens ?? own ?? CONTEXT_TOKENS, ask };
}
