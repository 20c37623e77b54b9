import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';

/** Each line such as `use(oldName) // bad12` is an error with that code. */
const TYPES = `grep -nH 'bad[0-9]' *.ts | sed -E "s/^([^:]*):([0-9]*):.*bad([0-9]*).*/\\1(\\2,1): error TS2\\3: The name is bad./" | grep . && exit 2; exit 0`;
const listPlaces = (prompt) => prompt.match(/^[\w./-]+:\d+/gm);

async function brief(files, { base = {}, check = {}, agents = scripted('a', 'true') } = {}) {
  const box = withAgents(agents, { 'types.sh': TYPES, ...base });
  box.sh('git checkout -qb work');
  box.write(files);
  box.sh('git add -A; git commit -qm "Do the work"');
  const tasks = [{ id: 'heal', fix: { run: 'sh types.sh', ...check }, attempts: 2 }];
  const { stdout } = await box.call('run', box.workflow({ tasks }));
  return { box, stdout, prompt: agents.a ? promptOf(box, 'a-1') : stdout };
}

test('each site has its source line, and a repeated message stands once', async () => {
  const { prompt } = await brief({ 'a.ts': 'first(); // bad1\r\n', 'b.ts': '\ufeff\n  second(); // bad1\n' });
  expect(prompt).toContain(
    'a.ts:1:1 TS21 The name is bad.\n    | first(); // bad1\nb.ts:2:1 TS21 (the same)\n    | second(); // bad1\n',
  );
});

test('sixty causes fit one call', async () => {
  const lines = Array.from({ length: 60 }, (_, n) => `use(${n}); // bad${n}\n`);
  expect(listPlaces((await brief({ 'a.ts': lines.join('') })).prompt)).toHaveLength(60);
});

test('causes that do not fit are counted, and get their turn', async () => {
  const lines = Array.from({ length: 400 }, (_, n) => `use('${'x'.repeat(150)}'); // bad${n}\n`);
  const { box, prompt } = await brief({ 'a.ts': lines.join('') });
  expect(prompt).toContain(`There are ${400 - listPlaces(prompt).length} more errors of other kinds`);
  expect(listPlaces(promptOf(box, 'a-2'))).toContain('a.ts:400');
});

test('the last call promises no rule, and lists all of a large cause', async () => {
  const { box, prompt } = await brief({ 'a.ts': 'use(); // bad1\n'.repeat(30) });
  expect(prompt).toContain('it is tried on the others');
  expect(promptOf(box, 'a-2')).not.toContain('the others. You');
  expect(listPlaces(promptOf(box, 'a-2'))).toHaveLength(30);
});

test('a place that is only context does not start a line', async () => {
  const { prompt } = await brief(
    {
      'a.test.js':
        "require('node:test')('adds', () => { console.log('\\nlib/b.js:7 was here'); throw new Error('No.\\nlib/c.js:9'); });",
    },
    { check: { run: 'node --test' } },
  );
  expect(listPlaces(prompt)).toEqual(['a.test.js:1']);
});

test("only the parts of the branch's diff appear that bear on the errors", async () => {
  const base = {
    'lib.ts': 'export const oldName = 1;\n',
    'other.ts': 'export const size = 1;\n',
    'tsconfig.json': '{}\n',
  };
  const files = {
    'a.ts': 'use(oldName); // bad1\n',
    'lib.ts': 'export const newName = 1;\n',
    'other.ts': 'export const size = 2;\n',
    'tsconfig.json': '{ "compilerOptions": { "strict": true } }\n',
    'nx.json': '{ "plugins": ["use"] }\n',
    '.prettierrc': '{}\n',
    '.knack/instincts.json': '{ "oldName": 1 }\n',
  };
  const { prompt } = await brief(files, { base, check: { onlyNew: true } });
  expect(prompt.match(/(?<=^\+\+\+ b\/).*/gm).sort()).toEqual(['a.ts', 'lib.ts', 'tsconfig.json']);
});

test("a library's source comes before its tests in the branch's diff, however long those are", async () => {
  const calls = (name) => `check(${name}, other, third);\n`.repeat(500);
  const base = { 'lib.ts': 'export const oldName = 1;\n', 'lib.test.ts': calls('oldName') };
  const files = {
    'a.ts': 'use(oldName, other, third); // bad1\n',
    'lib.ts': 'export const newName = 1;\n',
    'lib.test.ts': calls('newName'),
  };
  const { prompt } = await brief(files, { base, check: { onlyNew: true } });
  expect(prompt).toContain('+export const newName = 1;');
});

/** The first prompt, after a command has done something to a library that a failing file uses. */
async function briefAfter(command, library) {
  const box = withAgents(scripted('a', 'true'), { 'types.sh': TYPES, ...library });
  box.sh(`git checkout -qb work; ${command}; echo 'use(oldName); // bad1' > a.ts`);
  const tasks = [{ id: 'heal', fix: { run: 'sh types.sh', onlyNew: true }, attempts: 1 }];
  await box.call('run', box.workflow({ tasks }));
  return promptOf(box, 'a-1');
}

test('a file that has only moved is named, and not shown', async () => {
  const text = 'export const oldName = 1;\n';
  const prompt = await briefAfter('git mv old new', { 'old/lib.ts': text });
  expect(prompt).toContain('rename from old/lib.ts\nrename to new/lib.ts');
  expect(prompt).not.toContain(`+${text}`);
});

test('of a deleted module, only the exports are shown', async () => {
  const text = 'export function oldName() {\n  return hidden;\n}\n';
  const prompt = await briefAfter('git rm -q lib.ts', { 'lib.ts': text });
  expect(prompt.match(/^-\s*(export|return).*/gm)).toEqual(['-export function oldName() {']);
});

test('a place at which several tests fail stands once', async () => {
  const tests = "for (const name of 'abc') require('node:test')(name, () => require('./a.js')());\n";
  const files = { 'a.js': 'module.exports = () => null.size;\n', 'a.test.js': tests };
  const { prompt } = await brief(files, { check: { run: 'node --test' } });
  expect(listPlaces(prompt)).toEqual(['a.js:1']);
  expect(prompt).toContain('The same in 2 more tests.');
});
