import { Sandbox } from '../../../../tools/testing/sandbox';
import { runWorkflow } from '../public';
import { Scope, toPatterns } from './scope';
import { Tree } from './tree';

function workspace() {
  const box = Sandbox.repository({
    '.gitignore': 'dist\n',
    'libs/a/src/one.ts': '1',
    'libs/b/src/two.ts': '2',
    'libs/c/src/three.ts': '3',
  });
  box.sh('for lib in a b c; do mkdir libs/$lib/dist; done');
  const tree = new Tree(box.stateDir, box.root);
  const like = tree.snapshot();
  const within = (...globs) => tree.snapshot({ like, within: new Scope(toPatterns('', globs)) });
  const changed = (snapshot) => tree.folders.diff(like.tree, snapshot.tree).map(({ path }) => path);
  return { box, tree, like, within, changed };
}

describe('a snapshot within a scope', () => {
  test.each([
    ['libs/b', 'echo x > libs/b/src/two.ts; mkdir -p libs/b/new/dist'],
    ['libs/b', 'rm -r libs/b'],
    ['libs/b', 'rm -r libs; echo x > libs'],
    ['libs/b/src/two.ts', 'chmod 700 libs/b; chmod +x libs/b/src/two.ts'],
    ['libs/new/deep', 'mkdir -p libs/new/deep; echo x > libs/new/deep/file'],
    ['libs/*/src', 'echo x > libs/a/src/new.ts; rm libs/c/src/three.ts'],
    ['**/*.ts', 'echo x > libs/c/src/three.ts'],
    ['**.ts', 'echo x > libs/c/src/three.ts'],
  ])('of %s equals a whole one after: %s', (glob, script) => {
    const { box, tree, like, within } = workspace();
    box.sh(script);
    const scoped = within(glob);
    expect(scoped.id).not.toBe(like.id);
    expect(scoped).toEqual(tree.snapshot({ like }));
  });

  test('leaves other folders to the next whole one', () => {
    const { box, tree, like, within, changed } = workspace();
    box.sh('echo x > libs/a/src/one.ts; echo x > libs/b/src/two.ts');
    expect(changed(within('libs/b'))).toEqual(['libs/b/src/two.ts']);
    expect(changed(tree.snapshot({ like }))).toEqual(['libs/a/src/one.ts', 'libs/b/src/two.ts']);
  });

  test('is whole where an earlier process took the last', () => {
    const { box, like, changed } = workspace();
    box.sh('echo x > libs/a/src/one.ts');
    const within = new Scope(toPatterns('', ['libs/b']));
    const { id } = new Tree(box.stateDir, box.root).snapshot({ like, within });
    expect(changed(new Tree(box.stateDir, box.root).load(id))).toEqual(['libs/a/src/one.ts']);
  });

  test('reads a repository that lies outside it', () => {
    const { box, tree } = workspace();
    box.sh('cd libs/a; git init -q; git add -A; git commit -qm one');
    const like = tree.snapshot();
    box.sh('cd libs/a; git commit -qm two --allow-empty');
    const { repositories } = tree.snapshot({ like, within: new Scope(toPatterns('', ['libs/b'])) });
    expect(new Map(repositories).get('libs/a').commit).toBe(box.sh('git -C libs/a rev-parse HEAD').trim());
  });
});

test("a task's change far outside its writes is still reported", async () => {
  const { box } = workspace();
  const tasks = [
    { id: 'stray', execute: () => box.write({ 'libs/a/src/one.ts': 'x' }) },
    { id: 'own', needs: ['stray'], execute: () => box.write({ 'libs/b/src/two.ts': 'x' }) },
  ];
  const options = { cwd: box.root, stateDir: box.stateDir, snapshot: { writes: ['libs/b'] } };
  expect(await runWorkflow({ name: 'stray', tasks }, options)).toMatchObject({
    changes: [{ path: 'libs/b/src/two.ts' }],
    outside: ['libs/a/src/one.ts'],
  });
});

test('an ignored file is covered as soon as git tracks it', async () => {
  const { box, tree } = workspace();
  box.write({ 'libs/a/dist/kept.js': 'x' });
  await new Promise((resolve) => setTimeout(resolve, 50));
  const isCovered = () => tree.folders.lookup(tree.snapshot().tree, 'libs/a/dist/kept.js') !== undefined;
  expect(isCovered()).toBe(false);
  box.sh('git add -f libs/a/dist/kept.js');
  expect(isCovered()).toBe(true);
});
