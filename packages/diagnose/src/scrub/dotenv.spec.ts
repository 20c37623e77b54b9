import { Sandbox } from '../../../../tools/testing/sandbox';
import { noteDotenv } from './dotenv';
import { createScrubber } from './scrubber';

// What is noted lasts as long as the process, so each test has values of its own.
let count = 0;
const newValue = () => `plum-Orchard-${++count}x`;

function scrubIn(files: Record<string, string | object>, text: string): string {
  const box = Sandbox.repository({ 'nx.json': {}, 'libs/app/project.json': {}, ...files });
  noteDotenv(box.root);
  return createScrubber().text(text);
}

test.each([
  '.env',
  '.env.local',
  '.local.env',
  '.env.test.ci.local',
  'libs/app/.env',
  'libs/app/.env.e2e',
  'libs/app/.build.production.env',
  'libs/app/e2e/.env',
  'services/python/api/.env',
])('a value in %s is scrubbed, whatever its name', (file) => {
  const value = newValue();
  expect(scrubIn({ [file]: `GREETING=${value}\n` }, `got ${value}.`)).toBe('got [REDACTED].');
});

test.each(['.env.example', 'libs/app/.env.local.sample', 'node_modules/tool/.env'])(
  'a value in %s is left alone',
  (file) => {
    const value = newValue();
    expect(scrubIn({ [file]: `API_KEY=${value}\n` }, value)).toBe(value);
  },
);

test.each([
  ['a hidden project', '.github/actions/deploy/.env'],
  ["a target's envFile", 'config/live.txt'],
])("Nx's stored graph leads to %s", (_, file) => {
  const value = newValue();
  const targets = { test: { configurations: { live: { envFile: 'config/live.txt' } } } };
  const graph = { nodes: { deploy: { data: { root: '.github/actions/deploy', targets } } } };
  const files = { '.nx/workspace-data/project-graph.json': graph, [file]: `A=${value}` };
  expect(scrubIn(files, value)).toBe('[REDACTED]');
});

test.each([
  ['a byte order mark and CRLF', '\ufeffA=first-of-file\r\nB=1\r\n', 'first-of-file'],
  ['export, quotes and a comment', 'export A = "two # words" # why\n', 'two # words'],
  ['a line of a long value', 'A="line-number-1\nline-number-2"\n', 'line-number-2'],
  ['an escaped dollar', 'A=cost\\$ly-phrase\n', 'cost$ly-phrase'],
  ['an expansion', 'A=ab\nB=${A}-joined-${A}\n', 'ab-joined-ab'],
  ['a default', 'A=${UNSET_NAME:-fallback-phrase}\n', 'fallback-phrase'],
  ['references in a circle', 'A=x${B}\nB=y${A}\nC=circle-${A}\n', 'circle-x'],
  ["an address's password", 'DB=postgres://me:in-the-url@db/app\n', 'in-the-url'],
  ['a short value with a secret name', 'DB_PASSWORD=x7Qp\n', 'x7Qp'],
  ['a value as Node inspects it', `A=it's-a\\b"phrase\n`, `it\\'s-a\\\\b"phrase`],
  ['a value as Chai quotes it', `A=it's-b\\c"phrase\n`, `it\\'s-b\\c"phrase`],
  ['base64', 'A=encoded-phrase\n', 'ZW5jb2RlZC1waHJhc2U'],
])('it reads %s', (_, text, printed) => {
  expect(scrubIn({ '.env': text }, `got ${printed}`)).toBe('got [REDACTED]');
});

test("a project's value may refer to the root's", () => {
  const files = { '.env': 'PART=qz\n', 'libs/app/.env': 'WHOLE=${PART}-of-project\n' };
  expect(scrubIn(files, 'qz-of-project')).toBe('[REDACTED]');
});

test('a value that another file overrides is scrubbed too', () => {
  const value = newValue();
  expect(scrubIn({ '.env': `A=${value}`, '.env.local': `A=${newValue()}` }, value)).toBe('[REDACTED]');
});

test.each([
  ['a short value', 'PORT=3000', 'port 3000'],
  ['a common word', 'NODE_ENV=development', 'development'],
  ["a part of a file's path", 'FEATURE=billing', 'libs/app/src/billing.ts:3'],
  ['a folder', 'SOURCES=./libs/app', 'in ./libs/app/src'],
  ['a number within a longer one', 'TIMEOUT=250000', 'took 12500000 ns'],
])('%s stays readable', (_, line, text) => {
  expect(scrubIn({ '.env': line, 'libs/app/src/billing.ts': '' }, text)).toBe(text);
});

test('a plain word is found after a colour code', () => {
  expect(scrubIn({ '.env': 'LOGIN=swordfish' }, '\x1b[31mswordfish')).toBe('\x1b[31m[REDACTED]');
});

test('a scrubber learns the values that are noted after it was made', () => {
  const value = newValue();
  const scrubber = createScrubber();
  noteDotenv(new Sandbox({ '.env': `A=${value}` }).root);
  expect(scrubber.text(value)).toBe('[REDACTED]');
});

test('the start of a value that a tool has cut short is scrubbed', () => {
  const files = { '.env': 'SESSION=walnut-Meadow-and-a-long-tail-9913\n' };
  expect(scrubIn(files, "expected 'walnut-Meadow-and-a…' to be 'x'")).toBe(
    "expected '[REDACTED]…' to be 'x'",
  );
});
