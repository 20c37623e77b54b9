import { Sandbox } from '../../../tools/testing/sandbox';
import { readConfig } from './config';

const read = (content) => readConfig(new Sandbox({ '.knack/config.json': content }).root);
const readAgent = (agent) => read({ agents: { a: agent } }).agents.a;
const MODEL = { type: 'openai-compatible', model: 'm', baseUrl: 'http://127.0.0.1:8080/v1' };

test('a workspace with no file has what an empty object gives', () =>
  expect(readConfig(new Sandbox().root)).toEqual(read('{}')));

test('the observer is off unless it is turned on', () => expect(read('{}').observer.enabled).toBe(false));

test('a file that Windows has saved, with comments, is read', () =>
  expect(read('\ufeff// Ours.\r\n{\r\n\r\n  "learning": false,\r\n}\r\n').learning).toBe(false));

test('each fault is told at its own line, also in a file with CRLF', () =>
  expect(() => read('\ufeff{\r\n"lerning": false,\r\n\r\n"install": "false"\r\n}')).toThrow(
    '.knack/config.json:2: unknown key "lerning". Did you mean "learning"?\n' +
      '.knack/config.json:4: "install" must be true or false, not "false". Remove the quotes.',
  ));

test.each([
  ['a list in place of the map', [], 'the file must be a map of keys and values, not a list.'],
  ['a later version', { version: 2 }, '"version" cannot be 2.'],
  ['a negative budget', { budget: { usd: -1 } }, '"usd" must be at least 0, not -1.'],
  ['a time with no unit', { budget: { time: 20 } }, 'a duration needs a unit'],
  ['one target in place of a list', { checks: { lint: 'lint' } }, '"lint" must be a list, not "lint".'],
  [
    'one target in place of a list for format',
    { checks: { format: 'prettier' } },
    '"format" cannot be "prettier".',
  ],
  [
    'a misspelt key of a target',
    { checks: { test: [{ target: 'a', project: [] }] } },
    'Did you mean "projects"?',
  ],
  ['a list for format with a wrong entry', { checks: { format: [{}] } }, '"target" is missing.'],
  [
    'a default agent that is not there',
    { agents: { fast: MODEL }, defaultAgent: 'fsat' },
    'Did you mean "fast"?',
  ],
  ['a default agent that every object inherits', { defaultAgent: 'toString' }, 'is not among "agents".'],
  [
    "an observer's agent that is not there",
    { observer: { agent: 'a' } },
    `the observer's agent "a" is not among`,
  ],
  [
    'a person as observer',
    { agents: { a: { type: 'person' } }, observer: { agent: 'a' } },
    'cannot be a person',
  ],
  ['hours with no minutes', { observer: { activeHours: '8-23' } }, 'as in 08:00-23:00'],
])('a configuration with %s is refused', (_, config, message) => expect(() => read(config)).toThrow(message));

test.each(['08:00-23:00', '8:00 - 24:00', '22:00-06:00'])('the observer may be active %s', (activeHours) =>
  expect(read({ observer: { activeHours } }).observer.activeHours).toBe(activeHours),
);

describe('what the guard allows', () => {
  test.each(['legacy/', '*.snap', 'a.ts'])('may be the glob %s', (glob) =>
    expect(read({ allow: [glob] }).allow).toEqual([glob]),
  );

  test('is no bare word, unless that is a kind of edit', () =>
    expect(() => read({ allow: ['legacy'] })).toThrow(/no kind of edit.*For a folder, write legacy\//));

  test('is no kind that does not exist', () =>
    expect(() => read({ allow: [{ kind: 'all', in: 'a/' }] })).toThrow('"kind" cannot be "all".'));
});

describe('an agent', () => {
  test.each([
    ['openai', 'OPENAI_API_KEY'],
    ['azure', 'AZURE_API_KEY'],
    ['anthropic', 'ANTHROPIC_API_KEY'],
  ])('of the type %s has its key in %s', (type, name) =>
    expect(readAgent({ ...MODEL, type }).apiKeyEnv).toBe(name),
  );

  test.each([
    ['a misspelt type', { type: 'antropic' }, 'Did you mean "anthropic"?'],
    ['a command in one string', { type: 'command', command: 'sh agent.sh' }, '"command" must be a list'],
    ['an empty command', { type: 'command', command: [] }, '"command" must not be empty.'],
    ['a flag as its model', { type: 'claude', model: '--help' }, 'it must be the name of a model'],
    ['no address', { ...MODEL, baseUrl: undefined }, '"baseUrl" is missing.'],
    ['an address with no scheme', { ...MODEL, baseUrl: '127.0.0.1:8080' }, 'an http or https address'],
    [
      'an address with no such port',
      { ...MODEL, baseUrl: 'http://127.0.0.1:99999' },
      'it must be an address',
    ],
    ['a header of two lines', { ...MODEL, headers: { A: 'one\ntwo' } }, 'one line of ASCII'],
    [
      'a colon in the name of a header',
      { ...MODEL, headers: { 'A:': 'b' } },
      'the name "A:" is no name of a header.',
    ],
    ['half of a price', { ...MODEL, price: { input: 1 } }, '"output" is missing.'],
  ])('with %s is refused', (_, agent, message) => expect(() => readAgent(agent)).toThrow(message));

  test('with a wrong address is told so once', () =>
    expect(() => readAgent({ ...MODEL, baseUrl: 'nowhere' })).toThrow(/^[^\n]*$/));

  test('with a key in place of its variable is refused', () =>
    expect(() => readAgent({ ...MODEL, apiKeyEnv: 'made-up-key' })).toThrow('never the key itself'));
});
