import { cpSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type Budget,
  type Config,
  configuration,
  InputError,
  listKeysInUse,
  suggest,
  version,
} from '#config';
import { tryLock, withholdKeys } from '#core';
import { fileNameOf, type WorkspacePaths, Refusal, sha256 } from '#disk';
import { listInstincts, learningPathsOf } from '#learning';
import { examineAgent } from '../doctor';
import { addTrial, type Arm, comparisonsFolder, openComparison, type Trial } from './log';
import { loadScenarios, type Scenario } from './scenario';
import { prove } from './stage';
import { describeTrial, type Standings, standingsOf } from './standings';
import { NO_AGENT, runTrial } from './trial';

export interface CompareRequest {
  /** Default: all that the configuration names, and none. */
  agents?: string[];
  scenarios?: string[];
  repeats?: number;
  instincts?: 'off' | 'on' | 'both';
  /** Start again, even if the same comparison was cut off. */
  fresh?: boolean;
  budget?: Budget;
}

interface CompareHost {
  signal: AbortSignal;
  /** Gets a line for each trial. */
  progress: { write(text: string): unknown };
}

type Slot = Pick<Trial, 'agent' | 'arm' | 'repeat'> & { scenario: Scenario };

/** Runs each agent on each scenario. A trial that has ended is on disk, so the same request goes on from there. */
export async function compare(
  place: WorkspacePaths,
  request: CompareRequest,
  host: CompareHost,
): Promise<Standings> {
  const { signal } = host;
  const config = configuration().readConfig(place.workspace);
  withholdKeys(listKeysInUse(config));
  const agents = await contendersOf(request, config, place);
  const scenarios = loadScenarios(place.workspace, request.scenarios);
  const slots = planOf(agents, scenarios, request);
  for (const scenario of scenarios) if (!scenario.standard) await prove(scenario, place, signal);

  const { repeats, instincts } = request;
  const key = sha256(
    JSON.stringify([
      version(),
      agents,
      agents.map((name) => config.agents[name]),
      scenarios,
      repeats,
      instincts,
    ]),
  );
  const lock = tryLock(join(comparisonsFolder(place.stateDir), 'lock'));
  if (!lock) throw new Refusal('Another comparison is running here, and two would slow each other down.');
  try {
    const comparison = openComparison(place.stateDir, key.slice(0, 16), slots.length, request.fresh);
    const { trials, folder } = comparison;
    const nameOf = ({ agent, arm, repeat }: Omit<Slot, 'scenario'>, scenario: string) =>
      JSON.stringify([agent, arm, repeat, scenario]);
    const done = new Set(trials.map((trial) => nameOf(trial, trial.scenario)));
    const resumedAt = trials.length;
    for (const { scenario, ...slot } of slots.filter((one) => !done.has(nameOf(one, one.scenario.name)))) {
      refuseIfSpent({ ...config.budget, ...request.budget }, trials.slice(resumedAt));
      const learned = join(folder, 'lessons', fileNameOf(slot.agent));
      const kept = [
        join(learningPathsOf(place).folder, 'instincts'),
        join(place.workspace, '.knack/instincts'),
      ];
      const attempt = await runTrial(scenario, {
        place,
        config,
        signal,
        agent: slot.agent,
        lessons: slot.arm !== 'with' ? undefined : instincts === 'both' ? [learned] : kept,
        harvest: slot.arm === 'learn' ? (scratch) => copyLessons(scratch, learned) : undefined,
      });
      const trial = { ...slot, scenario: scenario.name, ...attempt };
      addTrial(comparison, trial);
      host.progress.write(`${describeTrial(trial, trials.length, slots.length)}\n`);
    }
    return standingsOf(comparison);
  } catch (error) {
    throw signal.aborted
      ? new Refusal('The comparison was stopped. The same command goes on from here.')
      : error;
  } finally {
    lock.release();
  }
}

/** An agent that cannot be reached would only lose every trial. */
async function contendersOf(
  { agents }: CompareRequest,
  config: Config,
  { workspace }: WorkspacePaths,
): Promise<string[]> {
  const known = Object.keys(config.agents).filter((name) => config.agents[name]?.type !== 'person');
  const names = [...new Set(agents?.length ? agents : [...known, NO_AGENT])];
  for (const name of names) {
    const settings = known.includes(name) ? config.agents[name] : undefined;
    if (!settings && name !== NO_AGENT)
      throw new InputError(
        `"${name}" is no agent that can be compared.${suggest(name, [...known, NO_AGENT])}`,
      );
    const health = settings && (await examineAgent(settings, workspace));
    if (health?.ok === false) throw new Refusal(`The agent "${name}" is not ready: ${health.detail}`);
  }
  return names;
}

/** Repeats are outermost, so that a slow hour of a provider falls on all scenarios alike. */
function planOf(
  agents: string[],
  scenarios: Scenario[],
  { repeats = 3, instincts = 'off' }: CompareRequest,
): Slot[] {
  if (!Number.isInteger(repeats) || repeats < 1 || repeats > 100)
    throw new InputError('"repeats" must be from 1 to 100.');
  const round = (list: Scenario[], arms: Arm[], repeat: number) =>
    agents.flatMap((agent) =>
      list.flatMap((scenario) => arms.map((arm) => ({ agent, arm, scenario, repeat }))),
    );
  const rounds = (list: Scenario[], ...arms: Arm[]) =>
    Array.from({ length: repeats }, (_, n) => round(list, arms, n + 1)).flat();
  if (instincts !== 'both') return rounds(scenarios, instincts === 'on' ? 'with' : 'without');
  const [lessons, tests] = [true, false].map((learn) =>
    scenarios.filter((one) => one.repair && !!one.learn === learn),
  );
  if (!lessons?.length || !tests?.length)
    throw new InputError('--instincts=both needs a repair scenario with "learn: true", and one without.');
  return [...round(lessons, ['learn'], 1), ...rounds(tests, 'without', 'with')];
}

function copyLessons(scratch: WorkspacePaths, into: string): void {
  for (const { file, scope } of listInstincts(scratch, { unlisted: true }).instincts)
    if (scope !== 'global' && existsSync(file)) cpSync(file, join(into, basename(file)));
}

function refuseIfSpent({ time, ...limits }: Budget, trials: Trial[]): void {
  const all = { ...limits, ms: time === undefined ? undefined : configuration().milliseconds(time) };
  for (const unit of ['usd', 'tokens', 'turns', 'ms'] as const) {
    if (
      trials.length > 0 &&
      trials.reduce((total, trial) => total + (trial[unit] ?? 0), 0) >= (all[unit] ?? Infinity)
    )
      throw new Refusal(
        `The budget's ${unit === 'ms' ? 'time' : unit} is used up. The same command goes on from here, with a new one.`,
      );
  }
}
