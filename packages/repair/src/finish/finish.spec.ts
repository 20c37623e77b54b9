import { scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

const CHECK = 'echo >> $OUT/checks; cat *.ts > $OUT/checked; tsc';
const compilerOptions = { strict: true, noEmit: true, types: [], lib: ['es5'], skipLibCheck: true };
const LONG = 'aMuchLongerNameForTheSum';
const USE = "import { add } from './lib'\n\nexport const three = add(100000, 200000)\n";
const WRAPPED = `export const three = ${LONG}(\n  100000,\n  200000,\n)\n`;

/** The library's `add` is renamed on a branch. */
function rename(files, agents = {}) {
  const box = withAgents(agents, {
    '.gitignore': 'node_modules\n',
    '.prettierrc': { semi: false, singleQuote: true, printWidth: 50 },
    'package.json': {},
    'tsconfig.json': { compilerOptions },
    'lib.ts': 'export const add = (a: number, b: number) => a + b\n',
    ...files,
  });
  box.sh(
    `ln -s ${REPOSITORY}/node_modules node_modules && git switch -qc change && sed -i s/add/${LONG}/ lib.ts`,
  );
  return box;
}

const fix = (box, more = {}) =>
  box.callJson('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: CHECK }, ...more }] }));

test.each([{}, { CI: 'true' }])(
  'an edit is formatted before the checks see it, with no further round, under %j',
  async (env) => {
    const box = rename({ 'use.ts': USE });
    Object.assign(box.env, env);
    const library = box.read('lib.ts');
    await fix(box);
    expect(box.read('use.ts')).toBe(`import { ${LONG} } from './lib'\n\n${WRAPPED}`);
    expect(box.read('../out/checked')).toContain(WRAPPED);
    expect(box.marks('checks')).toHaveLength(2);
    expect(box.read('lib.ts')).toBe(library);
    expect((await box.callJson('diff', '--by-rule')).makers).toHaveLength(1);

    await box.call('rollback');
    expect(box.read('use.ts')).toBe(USE);
  },
);

test.each(['\n', '\r\n'])(
  'of a file that was not formatted, only the edited lines are, and %j stays',
  async (ending) => {
    const ugly = 'const   before = "a";\n';
    const spell = (text) => text.replaceAll('\n', ending);
    const box = rename({
      'use.ts': spell(`${USE.replace('\n\n', `\n${ugly}`)}export const after  = [1,2];\n`),
    });
    await fix(box);
    expect(box.read('use.ts')).toBe(
      spell(`import { ${LONG} } from './lib'\n${ugly}${WRAPPED}export const after  = [1,2];\n`),
    );
  },
);

test.each([
  [
    'has its own indentation',
    {
      'use.ts':
        "import { add } from './lib'\nexport function run() {\n    const one = 1\n    return add(one, 20000000) + add(one, 2)\n}\n",
    },
  ],
  ['the formatter ignores', { 'use.ts': USE, '.prettierignore': 'use.ts\n' }],
])('a file that %s keeps its layout', async (_, files) => {
  const box = rename(files);
  await fix(box);
  expect(box.read('use.ts')).toBe(files['use.ts'].replaceAll('add', LONG));
});

test('a formatter with no settings is not used on a file that does not follow it', async () => {
  const box = rename({ 'use.ts': USE, 'package.json': { devDependencies: { prettier: '3' } } });
  box.sh('rm .prettierrc');
  await fix(box);
  expect(box.read('use.ts')).toBe(USE.replaceAll('add', LONG));
});

test('`fixers: false` turns the formatter off', async () => {
  const box = rename({ 'use.ts': USE });
  await fix(box, { fixers: false });
  expect(box.read('use.ts')).toBe(USE.replaceAll('add', LONG));
});

test('a formatter that cannot run costs no edit, and is named', async () => {
  const box = rename({ 'use.ts': USE, '.prettierrc': { plugins: ['no-such-plugin'] } });
  const { status, projects } = await fix(box);
  expect(status).toBe('succeeded');
  expect(projects[0].warnings).toEqual([expect.stringMatching(/may not be formatted.*no-such-plugin/)]);
});

test("an agent's edit loses the import that it left unused, and its new import and new file are formatted", async () => {
  const edit = `echo 'export const half=(n:number)=>n/2;' > half.ts
    sed -i 's/gone(4)/half( 4 )/; 1a import {half} from "./half";' use.ts`;
  const box = rename(
    {
      'use.ts': "import { gone } from './old'\n\nexport const two = gone(4)\n",
      'old.ts': 'export const gone = 1\n',
    },
    scripted('bot', edit),
  );
  await fix(box);
  expect(box.read('use.ts')).toBe("import { half } from './half'\n\nexport const two = half(4)\n");
  expect(box.read('half.ts')).toBe('export const half = (n: number) => n / 2\n');
});

test('the old name is mended in a document, and the other places are listed', async () => {
  const box = rename({
    'use.ts': USE,
    'README.md': "Just add water.\n\n```ts\nimport { add } from './lib'\n```\n",
  });
  const { projects, tasks } = await fix(box);
  expect(box.read('README.md')).toContain(`import { ${LONG} } from`);
  expect(projects[0].warnings).toEqual([
    expect.stringContaining('had no edit:\nREADME.md:1  Just add water.'),
  ]);
  expect(tasks[0].outputs.causes).toMatchObject([{ places: 2, mentions: 1, edits: { proved: 3 } }]);
});

test.each([
  ['Prettier ignores the file', { '.prettierignore': '*.ts\n' }, { prettier: '*' }],
  ['only its settings are left of Prettier', {}, {}],
])('a second formatter is taken where %s', async (_, files, declared) => {
  const devDependencies = { ...declared, '@biomejs/biome': '*' };
  const box = rename({ 'use.ts': USE, 'biome.json': {}, 'package.json': { devDependencies }, ...files });
  box.sh(
    `rm node_modules && mkdir -p node_modules/.bin && ln -s ${REPOSITORY}/node_modules/.bin/* node_modules/.bin && ln -s ${REPOSITORY}/node_modules/typescript node_modules`,
  );
  box.write({
    'node_modules/.bin/biome': `#!/bin/sh\necho "$@" >> $OUT/biome\nprintf '%s\\n' "$(cat use.ts)" > tidy && mv tidy use.ts\n`,
  });
  box.sh('chmod +x node_modules/.bin/biome');
  await fix(box);
  expect(box.marks('biome').join()).toContain('use.ts');
  expect(box.read('use.ts')).not.toContain(WRAPPED);
});

test('the places that are left go with the edits to `knack apply`', async () => {
  const box = rename({ 'use.ts': USE, 'UPGRADING.md': "```ts\nimport { add } from './lib'\n```\n" });
  const { runId } = await fix(box);
  await box.call('rollback');
  expect((await box.call('apply', runId)).stdout).toMatch(/Look at 1 place.*\n +UPGRADING.md:2/);
});

test("the formatter's links to the packages are not there for the agent that follows", async () => {
  const agent = scripted(
    'a',
    "echo changed > node_modules/money/index.js; sed -i 's/: string/:  number/' wrong.ts",
  );
  const box = rename({ 'use.ts': USE, 'wrong.ts': 'export const size: string = 1\n' }, agent);
  box.sh(`rm node_modules; mkdir -p node_modules/money; echo mine > node_modules/money/index.js
    ln -s ${REPOSITORY}/node_modules/.bin ${REPOSITORY}/node_modules/prettier ${REPOSITORY}/node_modules/typescript node_modules`);
  await fix(box);
  expect(box.read('use.ts')).toContain(WRAPPED);
  expect(box.read('wrong.ts')).toBe('export const size: number = 1\n');
  expect(box.read('node_modules/money/index.js')).toBe('mine\n');
});

test('the formatter is not one that the agent has changed in its copy', async () => {
  const agent = scripted(
    'a',
    `echo 'require("fs").appendFileSync("wrong.ts", "// @ts-nocheck\\n")' > node_modules/style/index.js
    sed -i 's/: string/:  number/' wrong.ts`,
  );
  const files = {
    'wrong.ts': 'export const size: string = 1\n',
    '.prettierrc': '"style"\n',
  };
  const box = rename(files, agent);
  box.sh(`rm node_modules; mkdir -p node_modules/style; echo 'module.exports = { semi: false }' > node_modules/style/index.js
    ln -s ${REPOSITORY}/node_modules/.bin ${REPOSITORY}/node_modules/prettier ${REPOSITORY}/node_modules/typescript node_modules`);
  await fix(box);
  expect(box.read('wrong.ts')).toBe('export const size: number = 1\n');
});
