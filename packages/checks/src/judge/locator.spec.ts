import { diagnose } from '#diagnose';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { withSummarizedLogs } from '../nx/summary-style';
import { judge } from './judge';
import { locatorFor } from './locator';

const error = (name) => `src/index.ts(1,14): error TS2322: ${name} is wrong.`;
const FAILED =
  '\n NX   Running target typecheck for 2 projects failed\n\nFailed tasks:\n\n- cart:typecheck\n- money:typecheck\n';
const BOTH = [
  ['cart', 'libs/cart/src/index.ts'],
  ['money', 'libs/money/src/index.ts'],
];

function workspace() {
  const node = (name) => [
    name,
    { data: { root: `libs/${name}`, targets: { typecheck: { executor: 'nx:run-script' } } } },
  ];
  return new Sandbox({
    'nx.json': {},
    '.nx/workspace-data/project-graph.json': { nodes: Object.fromEntries(['cart', 'money'].map(node)) },
    'libs/cart/src/index.ts': '',
    'libs/money/src/index.ts': '',
    'libs/money/src/only.ts': '',
  });
}

function placesIn({ root }, output, command = 'nx run-many -t typecheck') {
  const { errors } = judge({ command, cwd: root, exitCode: 1, output, durationMs: 0 }, { workspace: root, env: {} });
  return errors.map(({ project, path }) => [project, path]).sort();
}

test.each([
  ['static', (name) => `\n> nx run ${name}:typecheck\n\n${error(name)}\n`],
  ['stream', (name) => `\u001b[1m${name}:\u001b[22m ${error(name)}\n`],
  ["GitHub's groups", (name) => `::group::❌ > nx run ${name}:typecheck\n\n${error(name)}\n::endgroup::\n`],
  ['dynamic', (name) => `\n   ✖  nx run ${name}:typecheck\n      ${error(name)}\n`],
])('each error has its project and path in the style %s', (style, printed) => {
  const headings = style === 'stream' ? '> nx run cart:typecheck\n> nx run money:typecheck\n' : '';
  expect(placesIn(workspace(), headings + printed('cart') + printed('money') + FAILED)).toEqual(BOTH);
});

test('the same error in two projects is two errors', () => {
  const printed = (name) => `\n> nx run ${name}:typecheck\n\n${error('It')}\n`;
  expect(placesIn(workspace(), printed('cart') + printed('money') + FAILED)).toEqual(BOTH);
});

test('lines with no prefix get a path only where one project has the file', () => {
  const output = `> nx run cart:typecheck\n> nx run money:typecheck\n${error('It')}\n${error('That').replace('index', 'only')}\n`;
  expect(placesIn(workspace(), output + FAILED)).toEqual([
    [undefined, undefined],
    ['money', 'libs/money/src/only.ts'],
  ]);
});

test("pnpm's prefix for scripts that run side by side hides no error", () => {
  const output = `> nx run money:typecheck\n. types:ts5$ tsc\n. types:ts5: ${error('It')}\n. types:ts5: Failed\n`;
  const locate = locatorFor({ workspace: workspace().root, env: {} });
  expect(
    judge({ command: 'nx run money:typecheck', exitCode: 1, output }, { locate }).diagnosis.diagnostics[0],
  ).toMatchObject({ code: 'TS2322', path: BOTH[1][1] });
});

test('a command is followed into its folder', () => {
  expect(placesIn(workspace(), error('It'), 'cd libs/money && npx tsc')).toEqual([BOTH[1]]);
});

test("a summary's logs are read, and no other file that it names", () => {
  const box = new Sandbox({ 'terminalOutputs/123': 'inside', secret: 'no' });
  const other = `  full log: ${box.path('secret')}`;
  expect(withSummarizedLogs(`  full log: ${box.path('terminalOutputs/123')}\n${other}`)).toBe(
    `inside\n${other}`,
  );
});

describe.each([
  ['in an Nx workspace', { 'nx.json': {} }],
  ['outside Nx', {}],
])('a column is in UTF-16 units %s', (_, files) => {
  const oxlint = (column) => `a.js:1:${column}: error eslint(no-debugger): It is not allowed`;
  const biome = (column) => `a.js:1:${column} lint/suspicious/noDebugger ━━━\n\n  × It is unexpected.`;

  test.each([
    ['from bytes', "'é😀'; debugger;", oxlint(11), 8],
    ['from code points', "'é😀'; debugger;", biome(7), 8],
    ['after a byte order mark', '\ufeffdebugger;', oxlint(4), 1],
    ['as tsc gave it', "'é😀'; nope;", "a.js(1,8): error TS2304: Cannot find name 'nope'.", 8],
    ['unless the line has become shorter', ';', oxlint(11), 11],
  ])('%s', (_case, text, output, column) => {
    const locate = locatorFor({ workspace: new Sandbox({ ...files, 'a.js': text }).root, env: {} });
    expect(diagnose({ command: 'lint', exitCode: 1, output }, locate).diagnostics[0].column).toBe(column);
  });
});
