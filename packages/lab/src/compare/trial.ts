import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { AgentSettings, Config } from '#config';
import { inScratch, requireRun } from '#core';
import { CONFIG_FILE, type WorkspacePaths } from '#disk';
import { viewOf } from '#report';
import { runWork } from '#work';
import { jobFor, prepareJob } from '#workflow';
import type { Scenario } from './scenario';
import { isSolved, setUp, writeFiles } from './stage';

/** The contender that has only what needs no agent: the tools' own fixers, and any lessons. */
export const NO_AGENT = 'none';
const ATTEMPTS = 2;

export interface Attempt {
  solved: boolean;
  ms: number;
  turns: number;
  /** Absent if the agent does not tell. */
  tokens?: number;
  usd?: number;
  error?: string;
}

interface TrialSetting {
  place: WorkspacePaths;
  config: Config;
  agent: string;
  signal: AbortSignal;
  /** Folders of instinct files that it may use. Without any, nothing is shown or replayed. */
  lessons?: string[];
  /** Is given the scratch place, when the trial has ended. */
  harvest?(place: WorkspacePaths): void;
}

/** One agent on one scenario, as a real run in a fresh folder with a state of its own. */
export function runTrial(scenario: Scenario, setting: TrialSetting): Promise<Attempt> {
  const { place: home, config, agent, signal, lessons } = setting;
  return inScratch(async (scratch) => {
    const tree = join(scratch, 'tree');
    const place = {
      root: tree,
      workspace: tree,
      stateDir: join(scratch, 'state'),
      pool: join(scratch, 'pool'),
    };
    setUp(scenario, home, tree);
    const settings = config.agents[agent];
    const agents = settings ? { [agent]: rooted(settings, home.workspace) } : {};
    writeFiles(tree, {
      [CONFIG_FILE]: JSON.stringify({ agents, defaultAgent: settings && agent, budget: config.budget }),
      '.knack/instincts': null,
    });
    for (const folder of lessons?.filter(existsSync) ?? [])
      cpSync(folder, join(tree, '.knack/instincts'), { recursive: true });

    const judge = (answer = {}) => isSolved(scenario, tree, answer, signal);
    if (!settings && !scenario.repair) return { solved: await judge(), ms: 0, turns: 0, tokens: 0, usd: 0 };
    const file = join(scratch, 'scenario.json');
    writeFileSync(file, JSON.stringify(workflowOf(scenario)));
    const job = jobFor(place, file, join(tree, scenario.folder), { instincts: lessons ? undefined : false });
    const host = { signal, onEvent() {}, onWait() {}, env: { KNACK_STATE_DIR: place.stateDir } };
    const result = await runWork(
      await prepareJob(place, job, {}),
      { isolated: false, proposes: false },
      host,
    );
    signal.throwIfAborted();
    setting.harvest?.(place);
    const { spent = { turns: 0, tokens: 0, usd: 0 }, error } = viewOf(
      requireRun(place.stateDir, result.runId),
    );
    return {
      solved: result.status === 'succeeded' && (await judge(result.tasks[0]?.outputs)),
      ms: Math.round(result.metrics.wallMs),
      turns: spent.turns,
      tokens: spent.tokens,
      usd: spent.usd,
      error: error?.message.split('\n')[0]?.slice(0, 300),
    };
  });
}

function workflowOf({ name, repair, prompt, schema, files, folder, timeout }: Scenario) {
  const literal = (text?: string) => text?.replaceAll('${{', "${{ '${{' }}");
  const up = '../'.repeat(folder.split('/').filter((part) => part && part !== '.').length);
  const shown = Object.keys(files).filter((path) => files[path] !== null);
  const task = repair
    ? { fix: { run: literal(repair), timeout }, attempts: ATTEMPTS, prompt: literal(prompt) }
    : { agent: literal(prompt), schema, files: shown.map((path) => up + path) };
  return {
    name,
    edits: !schema,
    writes: schema ? undefined : [up || '.'],
    tasks: [{ id: 'work', ...task }],
    budget: { time: timeout },
  };
}

/** An agent's script is named from the workspace, and the trial is elsewhere. */
function rooted(settings: AgentSettings, workspace: string): AgentSettings {
  if (!('command' in settings) || !settings.command) return settings;
  const isOwn = (word: string) =>
    /[./]/.test(word) && !isAbsolute(word) && word !== '.' && existsSync(join(workspace, word));
  return {
    ...settings,
    command: settings.command.map((word) => (isOwn(word) ? join(workspace, word) : word)),
  };
}
