import { chooseAgents } from './choose';

test('a coding program needs no settings if the command line names it, but does if a workflow names it', () => {
  const config = { agents: {} };
  expect(chooseAgents(undefined, { config, agent: 'codex' })).toEqual([
    { name: 'codex', settings: { type: 'codex' } },
  ]);
  expect(() => chooseAgents(['codex'], { config })).toThrow('has no agent "codex"');
  expect(() => chooseAgents(undefined, { config, agent: 'ollama' })).toThrow('has no agent "ollama"');
});

test('its settings win where there are some', () => {
  const codex = { type: 'codex', model: 'small' };
  expect(chooseAgents(undefined, { config: { agents: { codex } }, agent: 'codex' })[0].settings).toBe(codex);
});
