import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

const SNAPSHOTS = '__snapshots__/item.test.js.snap';
const HEADING = '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n';
const OF_GONE_TEST = '\nexports[`gone 1`] = `1`;\n';
const PROJECT = {
  '.gitignore': 'node_modules\n',
  'package.json': { scripts: { test: 'echo >> $OUT/runs; jest --ci -i' }, jest: { transform: {} } },
  'item.js': "exports.make = () => ({ name: 'tea', price: 3 });\nexports.twice = (n) => n * 2;\n",
  'item.test.js': `const item = require('./item');
describe('an item', () => test("costs $3 (it's \`cheap\`)", () => expect(item.make()).toMatchSnapshot()));
test('doubles', () => expect(item.twice(2)).toBe(4));
`,
  [SNAPSHOTS]: `${HEADING}\nexports[\`an item costs $3 (it's \\\`cheap\\\`) 1\`] = \`\n{\n  "name": "tea",\n  "price": 3,\n}\n\`;\n`,
};

function change(script, agents = scripted('a', 'true'), files = {}) {
  const box = withAgents(agents, { ...PROJECT, ...files });
  box.env.npm_config_update_notifier = 'false';
  box.sh(
    `ln -s ${REPOSITORY}/node_modules node_modules && git switch -qc change && ${script} && git commit -qam Change`,
  );
  return box;
}

function fix(box, task = {}) {
  return box.callJson('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'npm test' }, ...task }] }));
}

test('a stale snapshot is updated by its tool, and offered with no call', async () => {
  const box = change('sed -i s/tea/coffee/ item.js');
  const { error, runId } = await fix(box);
  expect(error.message).toMatch(
    /make the checks pass[^]*\(snapshot\)\n +- "name": "tea",\n +\+ "name": "coffee",/,
  );
  expect(box.status()).toEqual([]);
  expect(box.marks('calls')).toEqual([]);
  expect(box.marks('runs')).toHaveLength(3);

  await box.call('apply', runId);
  expect(box.read(SNAPSHOTS)).toBe(PROJECT[SNAPSHOTS].replace('tea', 'coffee'));
});

test('a snapshot whose test has gone is dropped', async () => {
  const box = change('echo >> item.js', undefined, { [SNAPSHOTS]: PROJECT[SNAPSHOTS] + OF_GONE_TEST });
  expect((await fix(box, { allow: 'snapshot' })).status).toBe('succeeded');
  expect(box.read(SNAPSHOTS)).toBe(PROJECT[SNAPSHOTS]);
});

test('an update keeps the ends of lines', async () => {
  const withCrlf = PROJECT[SNAPSHOTS].replaceAll('\n', '\r\n');
  const box = change('sed -i s/tea/coffee/ item.js', undefined, { [SNAPSHOTS]: withCrlf });
  await fix(box, { allow: 'snapshot' });
  expect(box.read(SNAPSHOTS)).toBe(withCrlf.replace('tea', 'coffee'));
});

test('an allowed update is kept, an inline one too', async () => {
  const inline =
    "test('names', () => {\n  expect(require('./item').make().name).toMatchInlineSnapshot(`\"tea\"`);\n});\n";
  const box = change('sed -i s/tea/coffee/ item.js', undefined, {
    'name.test.js': inline,
    'jest.config.json': { prettierPath: null },
    'package.json': { scripts: PROJECT['package.json'].scripts },
  });
  expect((await fix(box, { allow: 'snapshot' })).status).toBe('succeeded');
  expect(box.read('name.test.js')).toContain('"coffee"');
});

test('the other errors are mended first, and are in the offer too', async () => {
  const box = change(
    "sed -i 's/tea/coffee/; s/n . 2/n * 3/' item.js",
    scripted('a', "sed -i 's/n . 3/n * 2/' item.js"),
  );
  const { runId } = await fix(box);
  expect(box.marks('calls')).toEqual(['a']);
  expect(promptOf(box, 'a-1')).toContain('Leave a stale snapshot alone');
  await box.call('apply', runId);
  expect(box.status()).toEqual([` M ${SNAPSHOTS}`, ' M item.js']);
});

test('an agent that declines another error does not hold up the update', async () => {
  const box = change("sed -i 's/tea/coffee/; s/n . 2/n * 3/' item.js", scripted('a', 'echo DECLINE: no'));
  expect((await fix(box)).tasks[0].outputs.doubtful).toMatchObject([{ kind: 'snapshot' }]);
});

test('after the user has rejected the update, the agent is asked for the bug', async () => {
  const box = change('sed -i s/tea/coffee/ item.js', scripted('a', 'sed -i s/coffee/tea/ item.js'));
  await box.call('rollback', '--reject', (await fix(box)).runId);
  expect((await fix(box)).status).toBe('succeeded');
  expect(promptOf(box, 'a-1')).toContain('A person has rejected these edits');
  expect(box.status()).toEqual([' M item.js']);
});

test('an update that follows from a proved rename is kept', async () => {
  const box = change('sed -i s/price/cents/g item.ts', undefined, {
    'package.json': {
      scripts: { test: 'tsc && jest --ci -i' },
      jest: { transform: {}, moduleFileExtensions: ['js'] },
    },
    'tsconfig.json': {
      compilerOptions: { types: [], lib: ['es5'], module: 'commonjs', outDir: 'out' },
      files: ['item.ts'],
    },
    '.gitignore': 'node_modules\nout\n',
    'item.js': "module.exports = require('./out/item');\n",
    'item.ts': `export interface Item { name: string; price: number }
export const make = (): Item => ({ name: 'tea', price: 3 });
export const twice = (n: number) => n * 2;
export const show = (item: Item) => item.price / 100;
`,
  });
  expect((await fix(box)).status).toBe('succeeded');
  expect(box.read(SNAPSHOTS)).toContain('"cents": 3,\n  "name"');
  expect(box.marks('calls')).toEqual([]);
});
