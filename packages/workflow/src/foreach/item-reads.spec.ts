import { Sandbox } from '../../../../tools/testing/sandbox';

const NOTE = 'echo ${{ item }} >> $OUT/marks';
const FILES = {
  '.gitignore': 'dist\n*.log\n',
  'src/a.txt': 'old\n',
  'src/b.txt': 'old\n',
  'package.json': { scripts: { mod: 'node tools/mod.js' } },
  'tools/mod.js': "require('./words');\n",
  'tools/words.js': '',
  'tools/mod.sh': 'node tools/mod.js\n',
  'tools/mod.sed': 's/old/new/\n',
  'templates/head': '',
  'data/src/a.txt': '',
  'data/src/b.txt': '',
  'dist/mod.js': '',
  '../mod.js': '',
  index: '',
};
const BOTH = ['src/a.txt', 'src/b.txt'];

/** Gives the items that a second run does. */
async function runAround(command: string, between: string, settings = {}): Promise<string[]> {
  const box = Sandbox.repository(FILES);
  const tasks = [{ id: 'each', run: `${NOTE}; ${command}`, foreach: { files: 'src/*.txt' } }];
  const flow = box.workflow({ tasks, ...settings });
  const { status, text } = await box.call('run', flow);
  if (status !== 0) throw new Error(text);
  box.sh(`rm $OUT/marks; ${between}`);
  await box.call('run', flow);
  return box.marks();
}

test.each([
  ['its script', 'node tools/mod.js ${{ item }}', 'echo >> tools/mod.js'],
  ['what its script imports', 'node tools/mod.js ${{ item }}', 'echo >> tools/words.js'],
  ["what a tool's transform imports", 'cat tools/mod.js ${{ item }}', 'echo >> tools/words.js'],
  ['what its shell script runs', 'sh tools/mod.sh', 'echo >> tools/mod.js'],
  ['what its package script runs', 'npm run mod', 'echo >> tools/mod.js'],
  ['its package script', 'npm run mod', "sed -i 's/mod.js/mod.js --all/' package.json"],
  ['an operand', 'sed -i -f tools/mod.sed ${{ item }}', 'echo >> tools/mod.sed'],
  ['a folder that it names', 'ls templates', 'echo >> templates/head'],
  ['a script that git ignores', 'node dist/mod.js', 'echo >> dist/mod.js'],
  ['a script outside the tree', 'node ../mod.js', 'echo >> ../mod.js'],
])('an item is due again after a change to %s', async (_, command, change) => {
  expect(await runAround(command, change)).toEqual(BOTH);
});

test('an item is due again after a change to a script that an input names', async () => {
  const inputs = { script: { default: 'tools/mod.js' } };
  expect(await runAround('node ${{ inputs.script }}', 'echo >> tools/mod.js', { inputs })).toEqual(BOTH);
});

test.each([
  ['echo >> tools/words.js', BOTH],
  ['true', []],
])('in a copy, after `%s`, these items are due: %j', async (change, due) => {
  const command = 'node ${{ workspace.root }}/tools/mod.js; echo more >> ${{ item }}';
  expect(await runAround(command, change, { isolation: 'worktree' })).toEqual(due);
});

test("a change to one item's own operand leaves the others done", async () => {
  expect(await runAround('cat data/${{ item }}', 'echo >> data/src/b.txt')).toEqual(['src/b.txt']);
});

test.each([
  ['an operand that a later item changes', 'cat index; [ ${{ item }} = src/a.txt ] || echo >> index', 'true'],
  ['the folder of the items', 'ls src .; echo new > ${{ item }}', 'touch src/other.md'],
  ['an ignored log', 'echo $$ | tee -a mod.log', 'echo >> mod.log'],
  ["the rest of a script's package.json", 'npm run mod', 'npm pkg set name=other'],
])('%s makes no item due', async (_, command, change) => {
  expect(await runAround(command, change)).toEqual([]);
});

test('a record with no hashes is trusted', async () => {
  const forget = `find .git/knack -path '*/items/*.jsonl' | xargs sed -i 's/"reads":/"unknown":/'`;
  expect(await runAround('node tools/mod.js', `${forget}; echo >> tools/mod.js`)).toEqual([]);
});
