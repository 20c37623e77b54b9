import { parse } from 'yaml';
import { configuration } from '#config';
import { CI_SETTING } from '../../../../../tools/testing/ci-setting';
import { findAgentNeeds } from './agents';
import { renderWorkflow, type Setting } from './template';

interface JobStep {
  name?: string;
  uses?: string;
  run?: string;
  if?: string;
  env?: object;
  with?: Record<string, unknown>;
}

const render = (setting: Partial<Setting>) => renderWorkflow({ ...CI_SETTING, ...setting });
const listSteps = (setting: Partial<Setting>, job = 'checks'): JobStep[] =>
  parse(render(setting)).jobs[job].steps;
const needsOf = (agent: object) => findAgentNeeds(configuration().configSchema.parse({ agents: { agent } }));
const findStep = (agent: object, name: string) =>
  listSteps(needsOf(agent)).find((step) => step.name === name);
const findAction = (setting: Partial<Setting>, action: string) =>
  listSteps(setting).find(({ uses }) => uses?.startsWith(`${action}@`));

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
  expect(findStep({ type: 'codex' }, 'Install the agents')).not.toHaveProperty('env');
});

test('a coding program with a command of its own is not installed', () => {
  expect(findStep({ type: 'codex', command: ['tools/codex'] }, 'Install the agents')).toBeUndefined();
});

test.each([
  [[], "Install, Check, Save Nx's cache, Install the agents, Heal, Report"],
  [
    [{ target: 'review', projects: ['cart'] }],
    "Install, Install the agents, Review, Check, Save Nx's cache, Heal, Report",
  ],
])('the program is there for its first use, and the cache is saved before the heal: %j', (reviews, order) => {
  const names = listSteps({ ...needsOf({ type: 'claude' }), reviews }).flatMap(({ name }) => name ?? []);
  expect(names.slice(names.indexOf('Install')).join(', ')).toBe(order);
});

test.each(['npm', 'pnpm', 'yarn', 'bun'] as const)(
  'with %s, every action is pinned to a commit',
  (manager) => {
    const lines = render({ manager, usesUv: true, publish: 'commit' }).split('\n');
    for (const line of lines.filter((text) => text.includes('uses:')))
      expect(line).toMatch(/@[0-9a-f]{40} # v\d+\.\d+\.\d+$/);
  },
);

test.each([
  [false, { version: '10.1.0' }],
  [true, undefined],
])("pnpm's version is named once, where packageManager is there: %s", (isManagerDeclared, inputs) => {
  const setting = { manager: 'pnpm', managerVersion: '10.1.0', isManagerDeclared } as const;
  expect(findAction(setting, 'pnpm/action-setup')?.with).toEqual(inputs);
});

test.each([
  ['1.22.22', 'yarn install --frozen-lockfile'],
  ['4.9.0', 'yarn install --immutable'],
])('Yarn %s keeps to its lockfile', (managerVersion, command) => {
  const steps = listSteps({ manager: 'yarn', managerVersion });
  expect(steps.find(({ name }) => name === 'Install')?.run).toBe(command);
});

test('a merge queue is compared with the last commit that passed, and not with its last but one', () => {
  expect(findAction({}, 'nrwl/nx-set-shas')?.with).toHaveProperty('use-previous-merge-group-commit', false);
});

test('a branch whose name is a number is still named by text', () => {
  expect(findAction({ branch: '1.10' }, 'nrwl/nx-set-shas')?.with).toHaveProperty('main-branch-name', '1.10');
});

test('the cache is saved when the checks fail too', () => {
  expect(findAction({}, 'actions/cache/save')?.if).toContain('!cancelled()');
});

test("the job that runs the branch's code may only read", () => {
  const { permissions } = parse(render({ publish: 'pull-request' })).jobs.checks;
  expect(permissions).toEqual({ actions: 'read', contents: 'read' });
});

test.each(['checks', 'publish'])('the checkout of the job "%s" keeps no token', (job) => {
  expect(listSteps({ publish: 'commit' }, job)[0]?.with).toHaveProperty('persist-credentials', false);
});

test("a repair's own pull request gets no further one", () => {
  const { publish } = parse(render({ publish: 'pull-request' })).jobs;
  expect(publish.if).toContain("!startsWith(github.head_ref, 'knack/heal-')");
});
