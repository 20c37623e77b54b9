import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { type AgentHealth, chooseAgents, createAgent, findAgents, howToName } from '#agents';
import { type AgentSettings, type Config, configuration, listKeysInUse } from '#config';
import { refuseIfInterrupted, scrubberFor, withholdKeys } from '#core';
import { CONFIG_FILE, messageOf, type WorkspacePaths } from '#disk';
import { examineLearning } from '#learning';
import { askAlone } from '#workflow';
import { tryExchange } from './exchange';

const PATIENCE_MS = 30_000;

interface Examination {
  /** `null` is neither good nor bad. */
  ok: boolean | null;
  subject: string;
  detail: string;
}

/** Whether a run could start here, and whether each agent could be asked. It spends nothing, but on the agents of `ask`. */
export async function examine(place: WorkspacePaths, ask: string | boolean = false): Promise<Examination[]> {
  let config: Config | undefined;
  const found = [
    attempt('configuration', () => {
      config = configuration().readConfig(place.workspace);
      return existsSync(`${place.workspace}/${CONFIG_FILE}`)
        ? `${CONFIG_FILE} is valid`
        : `there is no ${CONFIG_FILE}, so the defaults hold`;
    }),
    attempt('state', () => {
      let folder = place.stateDir;
      while (!existsSync(folder)) folder = dirname(folder);
      accessSync(folder, constants.W_OK);
      refuseIfInterrupted(place.stateDir, place.root);
      return `${place.stateDir} can be written, and no run is interrupted`;
    }),
    ...(config ? await examineAgents(config, place, ask) : []),
    ...(config ? learningOf(place) : []),
  ];
  return scrubberFor(process.env, {}).value(found);
}

function attempt(subject: string, look: () => string): Examination {
  try {
    return { ok: true, subject, detail: look() };
  } catch (error) {
    return { ok: false, subject, detail: messageOf(error) };
  }
}

function learningOf(place: WorkspacePaths): Examination[] {
  try {
    return examineLearning(place);
  } catch (error) {
    return [{ ok: false, subject: 'learning', detail: messageOf(error) }];
  }
}

async function examineAgents(
  config: Config,
  { workspace }: WorkspacePaths,
  ask: string | boolean,
): Promise<Examination[]> {
  const found: Examination[] = [];
  withholdKeys(listKeysInUse(config));
  const asked =
    ask === false ? [] : chooseAgents(undefined, { config, agent: ask === true ? undefined : ask });
  for (const [name, settings] of Object.entries(config.agents))
    found.push({ subject: `agent ${name}`, ...(await examineAgent(settings, workspace)) });
  for (const { name, settings } of asked.filter((one) => one.settings.type !== 'person'))
    found.push({ subject: `exchange with ${name}`, ...(await tryExchange(settings, workspace)) });
  if (ask && asked.length === 0)
    found.push({
      ok: false,
      subject: 'exchange',
      detail: 'there is no default agent. Name one: --ask <agent>',
    });
  if (Object.keys(config.agents).length > 0) return found;
  const offers = findAgents(process.env).map(
    ({ name, sign, settings }) => `${sign}: "${name}": ${JSON.stringify(settings)}`,
  );
  return [
    ...found,
    { ok: null, subject: 'agents', detail: [`none is named. ${howToName(config)}`, ...offers].join('\n') },
  ];
}

export function examineAgent(settings: AgentSettings, workspace: string): Promise<AgentHealth> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return askAlone((context) => createAgent(settings, { workspace }).check(context), {
    cwd: workspace,
    signal,
  }).catch((error: unknown) => ({
    ok: false,
    detail: signal.aborted ? 'it gave no answer in time' : messageOf(error),
  }));
}
