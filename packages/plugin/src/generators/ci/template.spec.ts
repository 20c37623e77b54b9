import { parse } from 'yaml';
import { configuration } from '#config';
import { findAgentNeeds } from './agents';
import { actionsWorkflow, type Setting } from './template';

interface JobStep {
  name?: string;
  run?: string;
  env?: object;
}

function listSteps(agent: object, reviews: Setting['reviews'] = []): JobStep[] {
  const needs = findAgentNeeds(configuration().configSchema.parse({ agents: { agent } }));
  const setUp = { node: 'node-version: 24', install: 'npm ci', exec: 'npx', usesUv: false };
  return parse(actionsWorkflow({ ...setUp, ...needs, branch: 'main', publish: 'none', reviews })).jobs.checks
    .steps;
}

const findStep = (agent: object, name: string) => listSteps(agent).find((step) => step.name === name);

test.each([
  [{ type: 'claude' }, 'ANTHROPIC_API_KEY'],
  [{ type: 'claude', apiKeyEnv: 'CLAUDE_CODE_OAUTH_TOKEN' }, 'CLAUDE_CODE_OAUTH_TOKEN'],
  [{ type: 'codex' }, 'CODEX_API_KEY'],
  [{ type: 'gemini' }, 'GEMINI_API_KEY'],
  [{ type: 'opencode', model: 'openrouter/some/model' }, 'OPENROUTER_API_KEY'],
  [{ type: 'openai', model: 'm' }, 'OPENAI_API_KEY'],
])('the heal is given the secret of %j', (agent, key) => {
  expect(findStep(agent, 'Heal')?.env).toEqual({ [key]: expect.stringContaining(`secrets.${key}`) });
});

test('a coding program is installed by a step that has no secret', () => {
  const step = findStep({ type: 'codex' }, 'Install the agents');
  expect(step?.run).toBe('npm install --global --allow-scripts=@openai/codex @openai/codex');
  expect(step?.env).toBeUndefined();
});

test('a coding program with a command of its own is not installed', () => {
  expect(findStep({ type: 'codex', command: ['tools/codex'] }, 'Install the agents')).toBeUndefined();
});

test.each([
  [[], 'Install, Check, Install the agents, Heal, Report'],
  [[{ target: 'review', projects: ['cart'] }], 'Install, Install the agents, Review, Check, Heal, Report'],
])('the program is installed before its first use, with the reviews %j', (reviews, order) => {
  const names = listSteps({ type: 'claude' }, reviews).flatMap(({ name }) => name ?? []);
  expect(names.slice(1).join(', ')).toBe(order);
});
