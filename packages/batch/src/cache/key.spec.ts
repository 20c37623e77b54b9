import { projects, StandInWorkspace } from '../../../../tools/testing/stand-in-nx';
import { noted } from '../../../../tools/testing/tasks';

const write = (run, rest = {}) => ({ tasks: [{ id: 'a', run, ...rest }] });

test.each([
  ['a script behind npm run', write('npm run -s codemod'), 'tools/codemod.cjs'],
  ['the package script itself', write('npm run -s codemod'), 'package.json'],
  ['a folder that is copied', write('cp -r ../templates/. .'), 'templates/out'],
  ['a folder named from the root', write('cp -r templates a', { cwd: '..' }), 'templates/out'],
  ['the folder of a glob', write('cp ../templates/* .'), 'templates/out'],
  ['a file named after cd', write('cd ../templates && cp out ../a'), 'templates/out'],
  ['what a shell script names', write('sh ../tools/copy.sh'), 'templates/out'],
])('%s is in the key', async (_, workflow, file) => {
  const box = new StandInWorkspace({
    ...projects({ a: workflow }),
    'package.json': { scripts: { codemod: 'node tools/codemod.cjs', precodemod: 'echo v1 > a/first' } },
    'tools/codemod.cjs': "require('fs').writeFileSync('a/out', 'v1')",
    'tools/copy.sh': 'cp -r ../templates/. .',
    'templates/out': 'v1',
    'README.md': '',
  });
  await box.passes();
  box.sh(`git clean -qfd a; echo more > README.md`);
  expect(await box.passes()).toContain('replayed from the cache');
  box.sh(`git clean -qfd a; sed -i s/v1/v2/ ${file}`);
  expect(await box.passes('--dry-run')).toContain(`why: ${file} changed since run`);
  await box.passes();
  expect(box.sh('grep -rl v2 a')).not.toBe('');
});

test.each([
  ['a folder', '../templates', 'templates/out'],
  ['a file outside the workspace, in a sentence', 'Follow ../../out/plan.md.', '../out/plan.md'],
])('%s that only an input names is in the key', async (_, value, file) => {
  const box = new StandInWorkspace({
    ...projects({ a: { inputs: { from: null }, ...write('sh copy.sh ${{ inputs.from }}') } }),
    '.gitignore': '.nx\n',
    '.nx/workspace-data/project-graph.json': { nodes: { a: { data: { root: 'a' } } } },
    'a/copy.sh': 'from=${1#Follow }; grep -rh v ${from%.} > out',
    [file]: 'v1',
  });
  const run = () => box.passes(`--input=from=${value}`);
  await run();
  box.reset();
  expect(await run()).toContain('replayed from the cache');
  box.write({ [file]: 'v2' });
  await run();
  expect(box.read('a/out')).toBe('v2\n');
  box.sh('git clean -qfd a');
  await run();
  expect(box.read('a/out')).toBe('v2\n');
});

test('a variable that a command reads is in the key, and one that it sets, a secret and a place to write are not', async () => {
  const box = new StandInWorkspace(
    projects({ a: write('n=1; echo $VERSION $n > out; echo "$API_TOKEN" >> $LOG') }),
  );
  Object.assign(box.env, { VERSION: 'v1', n: '1', API_TOKEN: 'one', LOG: `${box.out}/one` });
  await box.passes();
  box.reset();
  Object.assign(box.env, { n: '2', API_TOKEN: 'two', LOG: `${box.out}/two` });
  expect(await box.passes()).toContain('replayed from the cache');
  box.env.VERSION = 'v2';
  box.reset();
  await box.passes();
  expect(box.read('a/out')).toBe('v2 1\n');
  expect((await box.call('show')).stdout).toMatch(/Not in the cache: \$VERSION changed since run \d/);
});

test('the key covers the dependencies, what the workflow loads, its inputs and its agent', async () => {
  const agent = (name) => ({ type: 'command', command: ['sh', 'tools/agent.sh', name] });
  const app = {
    inputs: { word: { default: 'x' } },
    isolation: 'none',
    tasks: [
      noted('echo ${{ inputs.word }} > made'),
      { id: 'code', uses: '../tools/task.ts' },
      { id: 'ask', agent: 'Hello' },
    ],
  };
  const box = new StandInWorkspace({
    ...projects({ lib: write('true'), app }, { app: ['lib'] }),
    '.knack/config.json': { agents: { one: agent('one'), two: agent('two') }, defaultAgent: 'one' },
    'tools/agent.sh': '',
    'tools/task.ts': "import './imported'; export default { execute() {} };",
    'tools/imported.ts': '',
  });
  await box.passes('--projects=app');
  const plan = (change, ...flags) => {
    box.reset();
    box.sh(change);
    return box.passes('--projects=app', '--dry-run', ...flags);
  };
  expect(await plan('true')).toContain('cache: hit');
  for (const file of ['lib/project.json', 'tools/agent.sh', 'tools/imported.ts', '.knack/config.json'])
    expect(await plan(`echo >> ${file}`)).toContain(`cache: miss\n  why: ${file} changed`);
  expect(await plan('true', '--agent=two')).toContain('why: --agent changed');
  expect(await plan('true', '--input=word=y')).toContain('why: the input word changed');
});

test.each([
  [
    'sh ../dist/tool.sh',
    /runs dist\/tool.sh, which git ignores.*add to a\/agent-workflow.yaml: cache: \{ inputs:/,
  ],
  ['cp ../../out/shared .', /names .*out\/shared, which is outside the workspace.*: cache: false/],
  ['grep -rl nothing ../ || true', /names the whole workspace.*cache: \{ inputs: \["..\/\*\*"\] \}/],
])('`%s` cannot be covered, which is said once', async (run, warning) => {
  const box = new StandInWorkspace({
    ...projects({ a: write(run) }),
    'dist/tool.sh': '',
    '../out/shared': '',
  });
  expect(await box.passes()).toMatch(warning);
  expect(await box.passes('--skip-nx-cache')).not.toMatch(warning);
});

test('a dry run keeps to the configured limit of a snapshot', async () => {
  const box = new StandInWorkspace({ ...projects({ a: write('touch made') }), big: Buffer.alloc(2e6) });
  await box.passes();
  box.sh('rm -r .git/knack/trees/*/objects');
  box.write({ '.knack/config.json': { snapshots: { maxMegabytes: 1 } } });
  await expect(box.runMany('--dry-run')).rejects.toThrow('limit of 1 MB');
});
