import { Sandbox } from '../../../../tools/testing/sandbox';

const inCopy = (box, run) =>
  box.callJson('run', box.workflow({ isolation: 'worktree', tasks: [{ id: 'a', run }] }));

test.each([
  ['a variable', 'true', '$ALIAS/src/a'],
  ['a flag in a variable', 'true', '${FLAGS#--root=}/src/a'],
  ['an absolute link', 'ln -s "$PWD/src" way', 'way/a'],
  ['a link through another link', 'ln -s "$ALIAS/src" way', 'way/a'],
  ['a linked package', 'mkdir node_modules; ln -s "$ALIAS/src" node_modules/way', 'node_modules/way/a'],
])("%s leads into the copy, and not to the user's tree", async (_, prepare, path) => {
  const box = Sandbox.repository({ '.gitignore': 'node_modules\n', 'src/a': 'mine' });
  Object.assign(box.env, { ALIAS: `${box.top}/an-alias`, FLAGS: `--root=${box.top}/an-alias` });
  box.sh(`ln -s "$PWD" "$ALIAS"; ${prepare}`);
  const { changes } = await inCopy(box, `echo bad > "${path}"; false`);
  expect(changes).toEqual([{ path: 'src/a', kind: 'modified' }]);
  expect(box.read('src/a')).toBe('mine');
});

test('a link to a folder above the tree is left out of the copy', async () => {
  const box = Sandbox.repository({ a: 'mine' });
  box.sh(`ln -s "${box.top}" up`);
  expect((await inCopy(box, 'echo bad > up/tree/a')).status).toBe('rolled-back');
  expect(box.read('a')).toBe('mine');
});

test('a copy has the branches, whatever format new repositories get', async () => {
  const box = Sandbox.repository();
  box.sh('git branch other; git config --global init.defaultRefFormat reftable');
  expect((await inCopy(box, 'git diff other')).status).toBe('succeeded');
});

test('a copy of a treeless clone has the history, and cannot push', async () => {
  const box = Sandbox.repository();
  box.sh(`echo two > README.md; git commit -qam two; git config uploadpack.allowFilter true; mv .git ../source.git
    rm README.md; git clone -q --filter=tree:0 "file://${box.top}/source.git" .`);
  await inCopy(
    box,
    'git diff --name-only HEAD^ >> $OUT/marks; git push -q missing-objects-1 HEAD:new || echo refused >> $OUT/marks',
  );
  expect(box.marks()).toEqual(['README.md', 'refused']);
});

test.each([{}, { isolation: 'worktree' }])('core.ignoreCase decides what is ignored: %j', async (how) => {
  const box = Sandbox.repository({ '.gitignore': 'Build/\n' });
  box.sh('git config core.ignoreCase true');
  const run = 'mkdir build; touch build/out; git status --porcelain >> $OUT/marks';
  expect((await box.callJson('run', box.workflow({ ...how, tasks: [{ id: 'a', run }] }))).changes).toEqual(
    [],
  );
  expect(box.marks()).toEqual([]);
});
