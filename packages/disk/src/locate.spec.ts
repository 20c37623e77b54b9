import { Sandbox } from '../../../tools/testing/sandbox';
import { locate } from './locate';

test('in a repository the tree is its top, and the workspace the nearest Nx root', () => {
  const box = Sandbox.repository({ 'web/nx.json': '{}', 'web/app/a': '' });
  expect(locate(box.path('web/app'), {})).toMatchObject({
    root: box.root,
    workspace: box.path('web'),
    stateDir: box.path('.git/knack'),
  });
});

test("a git worktree is its own tree, and shares the repository's state folder", () => {
  const box = Sandbox.repository();
  box.sh('git worktree add -q ../other');
  expect(locate(box.path('../other'), {})).toMatchObject({
    root: box.path('../other'),
    stateDir: box.path('.git/knack'),
  });
});

test('outside a repository the state is in the workspace, unless KNACK_STATE_DIR says otherwise', () => {
  const box = new Sandbox({ '.knack/config.json': '{}', 'sub/a': '' });
  expect(locate(box.path('sub'), {})).toMatchObject({ root: box.root, stateDir: box.path('.knack/state') });
  expect(locate(box.root, { KNACK_STATE_DIR: box.out }).stateDir).toBe(box.out);
});

test('an ignored folder does not belong to the workspace around it', () => {
  const box = Sandbox.repository({ '.gitignore': 'tmp\n', 'nx.json': '{}' });
  box.write({ 'tmp/try/a': '' });
  expect(locate(box.path('tmp/try'), {})).toMatchObject({
    root: box.path('tmp/try'),
    workspace: box.path('tmp/try'),
  });
});
