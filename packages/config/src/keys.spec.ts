import { configSchema } from './config';
import { CLIENT_KEYS, isClientType, listKeysInUse, listKeysOf, variablesIn, withoutAnyKeys } from './keys';

const configWith = (agents) => configSchema.parse({ agents });

describe('the keys of', () => {
  test.each([
    ['a coding program are its usual ones', { type: 'gemini' }, CLIENT_KEYS.gemini],
    ['a coding program that names one are that alone', { type: 'codex', apiKeyEnv: 'MINE' }, ['MINE']],
    ["a provider's model are its default", { type: 'openai', model: 'm' }, ['OPENAI_API_KEY']],
    ['a local model are none', { type: 'ollama', model: 'm' }, []],
    [
      'a model include those in its headers',
      { type: 'ollama', model: 'm', headers: { A: '${GATE}' } },
      ['GATE'],
    ],
    [
      'a script named after a program are its',
      { type: 'command', command: ['./run-codex.sh'] },
      CLIENT_KEYS.codex,
    ],
    ['a command with a longer name are none', { type: 'command', command: ['codexplorer'] }, []],
    ['a person are none', { type: 'person' }, []],
  ])('%s', (_, agent, keys) => expect(listKeysOf(configWith({ agent }).agents.agent)).toEqual(keys));
});

describe('the keys in use', () => {
  test('are each listed once', () =>
    expect(listKeysInUse(configWith({ a: { type: 'codex' }, b: { type: 'openai', model: 'm' } }))).toEqual(
      CLIENT_KEYS.codex,
    ));

  test('include those of the programs that --agent lists', () =>
    expect(listKeysInUse(configWith({}), 'other, gemini')).toEqual(CLIENT_KEYS.gemini));

  test("follow a configured agent that has a program's name", () =>
    expect(listKeysInUse(configWith({ gemini: { type: 'person' } }), 'gemini')).toEqual([]));
});

test.each(['MINE', 'ANTHROPIC_API_KEY'])('an environment without keys unsets %s', (name) =>
  expect(
    Object.entries(withoutAnyKeys(configWith({ a: { type: 'codex', apiKeyEnv: 'MINE' } }))),
  ).toContainEqual([name, undefined]),
);

test('a header names its variables with braces', () =>
  expect(variablesIn({ A: '${ONE}:${TWO} $THREE' })).toEqual(['ONE', 'TWO']));

test('what every object inherits is no coding program', () =>
  expect(isClientType('constructor')).toBe(false));
