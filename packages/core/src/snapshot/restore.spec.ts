import { statSync } from 'node:fs';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { rollbackWorkflow, runCommands } from '../public';

const ODD_NAMES = `printf 1 > 'sp ace'; printf 2 > "$(printf 'new\\nline')"; printf 3 > ./-dash; printf 4 > '[glob]*'; printf 5 > 'é😀'; printf 6 > ...`;
const NESTED =
  'git init -q lib; cd lib; echo one > a; echo "*.log" > .gitignore; git add -A; git commit -qm one; echo wip >> a';
const SUBMODULE = `git init -q ../up; (cd ../up; echo one > a; git add a; git commit -qm one); git submodule -q add ../up lib; git commit -qm sub; echo wip >> lib/a`;

function attempt(box, script, { snapshot = {}, fail = true } = {}) {
  return runCommands([`set -e; ${script}`, ...(fail ? ['false'] : [])], {
    cwd: box.root,
    stateDir: box.stateDir,
    snapshot,
  });
}

/** What git thinks, of the tree's own repository and of one in lib. */
function gitState(box) {
  const ask =
    'git rev-parse -q --verify HEAD || true; git symbolic-ref -q HEAD || true; git ls-files -sv; git status --porcelain=v2; git stash list';
  return box.has('.git') ? box.sh(`${ask}; if [ -e lib/.git ]; then cd lib; ${ask}; fi`) : '';
}

async function expectExact(box, script, options = {}) {
  const picture = () => ({ files: box.picture(/^(\.git|\.knack|lib\/\.git\/.*)$/), git: gitState(box) });
  const before = picture();
  const result = await attempt(box, script, options);
  expect(result.tasks[0].error).toBeUndefined();
  expect(picture()).toEqual(before);
  expect(result).toMatchObject({ status: 'rolled-back', remains: [] });
  return result;
}

describe('a rollback is exact', () => {
  test.each([
    [
      'edit, delete, create, +x',
      'echo wip >> README.md; echo a > a; echo b > b',
      'echo x > README.md; rm a; chmod +x b; mkdir -p c/d; echo e > c/d/e',
    ],
    [
      'symlinks',
      'ln -s README.md good; ln -s nowhere dangling; echo f > file',
      'rm good dangling file; ln -s / good; echo x > dangling; ln -s README.md file',
    ],
    [
      'a file and a folder change places',
      'mkdir -p dir/sub; echo a > dir/sub/a; echo f > file',
      'rm -r dir file; echo x > dir; mkdir -p file/sub; echo y > file/sub/y',
    ],
    ['odd names', ODD_NAMES, 'rm -- ./*; rm ...; printf x > "$(printf \'tab\\t\')"'],
    [
      'a private file',
      'echo key > id; chmod 600 id; mkdir d; chmod 700 d',
      'rm id; echo other > id; chmod 755 d',
    ],
    [
      'read-only files and folders',
      'mkdir d; echo a > d/a; chmod 444 d/a; chmod 555 d',
      'chmod 755 d; rm -f d/a; echo b > d/b; chmod 000 d/b; chmod 500 d',
    ],
    ['an empty folder that is removed', 'mkdir -p empty/deeper', 'rm -r empty'],
    ['an empty folder that is left alone', 'mkdir empty', 'echo x > other; mkdir made'],
    [
      'a task that empties .gitignore',
      'echo .env > .gitignore; git add -A; git commit -qm i; echo SECRET > .env',
      ': > .gitignore; git add -A',
    ],
    [
      'a task that ignores the file it creates',
      'echo .env > .gitignore',
      'echo made >> .gitignore; echo x > made; mkdir g; echo "*" > g/.gitignore',
    ],
    ['an ignore rule that is not committed', 'echo notes > .gitignore; echo mine > notes', 'rm .gitignore'],
    [
      'a tracked file that matches .gitignore',
      'mkdir out; echo a > out/a; echo b > b.log; git add -A; git commit -qm t; printf "out/\\n*.log\\n" > .gitignore; echo i > out/i',
      'echo x > out/a; rm b.log',
    ],
    [
      'CRLF under text=auto',
      'echo "* text=auto" > .gitattributes; printf "a\\r\\nb\\r\\n" > w.txt; git add -A; git commit -qm w',
      'echo x > w.txt',
    ],
    ['LF under autocrlf', 'git config core.autocrlf true; printf "a\\nb\\n" > u.txt', 'echo x > u.txt'],
    [
      'a lossy clean filter',
      'git config filter.cut.clean "head -1"; echo "*.dat filter=cut" > .gitattributes; seq 3 > a.dat; git add -A; git commit -qm f',
      'echo x > a.dat',
    ],
    [
      'an assume-unchanged file with a local edit',
      'git update-index --assume-unchanged README.md; echo local >> README.md',
      'echo x > README.md',
    ],
    [
      'an edit of the same size and mtime',
      'echo aaa > a; cp -p a ../stamp',
      'echo bbb > a; touch -r ../stamp a',
    ],
    ['binary content', 'head -c 3000000 /dev/urandom > blob', 'head -c 10 /dev/zero >> blob'],
    ['an edit in a nested repository', NESTED, 'echo x > lib/a; echo y > lib/new'],
    ['a commit in a nested repository', NESTED, 'cd lib; echo x > a; git commit -qam task'],
    ['a nested repository that is deleted', NESTED, 'rm -rf lib'],
    ['a nested repository that is made anew', NESTED, 'rm -rf lib; git init -q lib'],
    ['a nested repository without a commit', 'git init -q lib; echo a > lib/a', 'echo x > lib/a'],
    [
      'a repository that the task creates',
      'true',
      'git init -q made; cd made; echo a > a; git add a; git commit -qm a',
    ],
    ['an edit and a commit in a submodule', SUBMODULE, 'cd lib; echo x > a; git commit -qam task'],
    ['a submodule that is deleted', SUBMODULE, 'rm -rf lib'],
    [
      'a commit on a packed branch, beside branches of like names',
      'git branch a/main; git branch main-2; git commit -q --allow-empty -m mine; git pack-refs --all',
      'git commit -q --allow-empty -m task; git pack-refs --all',
    ],
    ['git gc', 'echo wip >> README.md', 'echo x > README.md; git gc -q --prune=now'],
    [
      'unstaging and then git gc',
      'echo staged > a; git add a; echo later >> a',
      'git reset -q; rm a; git reflog expire --expire=now --all; git gc -q --prune=now',
    ],
    ['git clean', 'mkdir new; echo mine > new/a', 'git clean -qffdx'],
    [
      'git reset --hard',
      'echo staged >> README.md; git add -A; echo more >> README.md; echo n > n; git add -N n',
      'git reset -q --hard',
    ],
    ['a damaged index', 'echo a > a; git add a', 'echo junk > .git/index'],
    ['an index.lock left behind', 'echo a > a', 'git add a; : > .git/index.lock'],
    [
      'a detached HEAD',
      'git checkout -q --detach',
      'git checkout -q main; git commit -q --allow-empty -m task',
    ],
  ])('after %s', async (_, setup, script) => {
    const box = Sandbox.repository();
    box.sh(setup);
    await expectExact(box, script);
    expect(() => box.sh('git fsck --no-dangling; git diff --cached')).not.toThrow();
  });

  (process.platform === 'linux' ? test : test.skip)('after names that are not UTF-8', async () => {
    const box = Sandbox.repository();
    box.sh(`mkdir "$(printf 'd\\351')"; echo a > "$(printf 'd\\351/\\377é')"`);
    await expectExact(box, `rm -r d*; echo b > "$(printf '\\376')"`);
  });

  test.each([
    ['is no repository', 'true'],
    ['has no commit', 'git init -q; git add a'],
  ])('in a folder that %s', async (_, setup) => {
    const box = new Sandbox({ a: 'one', 'd/b': 'two' });
    box.sh(setup);
    await expectExact(
      box,
      'rm -r d; echo x > a; echo y > c; if [ -d .git ]; then git add -A; git commit -qm first; fi',
    );
  });

  test('for ignored files that the workflow lists', async () => {
    const box = Sandbox.repository({ '.gitignore': '.env\nbuild/\n' });
    box.write({ '.env': 'A=1', 'build/deep/kept.json': '{}' });
    await expectExact(box, 'echo B=2 > .env; git clean -qfdx', {
      snapshot: { ignored: ['.env', 'build/**/*.json'] },
    });
  });

  test('and never writes through a link that a task put in place of a folder', async () => {
    const box = Sandbox.repository({ 'src/a': 'one' });
    await expectExact(box, 'rm -r src; ln -s "$OUT" src');
    expect(box.has('../out/a')).toBe(false);
  });
});

describe('a rollback leaves alone', () => {
  test('the mtime of untouched files', async () => {
    const box = Sandbox.repository({ a: '1', b: '2' });
    const { mtimeMs, ino } = statSync(box.path('b'));
    await attempt(box, 'echo x > a');
    expect(statSync(box.path('b'))).toMatchObject({ mtimeMs, ino });
  });

  test('ignored files, and names those that the run changed or deleted', async () => {
    const box = Sandbox.repository({ '.gitignore': 'dist/\nnode_modules/\n*.log\n.env\n' });
    box.write({ 'dist/deep/main.js': 'old', 'node_modules/x/index.js': '', 'old.log': '', '.env': 'A=1' });
    const { restores } = await attempt(
      box,
      'echo new > dist/deep/main.js; mkdir made; echo l > made/new.log; echo x > made/x; rm .env',
    );
    expect(restores[0]).toMatchObject({ stale: ['dist', 'made/new.log'], vanished: ['.env'] });
    expect([box.read('dist/deep/main.js'), box.has('made/new.log'), box.has('made/x')]).toEqual([
      'new\n',
      true,
      false,
    ]);
  });

  test.each([
    ['info/exclude', 'echo scratch >> .git/info/exclude', 'true'],
    ['info/exclude by a rule made meanwhile', 'true', 'echo scratch >> .git/info/exclude'],
    ['the global excludes', 'mkdir -p ~/.config/git; echo scratch > ~/.config/git/ignore', 'true'],
  ])('a new file that is in %s', async (_, setup, meanwhile) => {
    const box = Sandbox.repository();
    box.sh(setup);
    await attempt(box, `${meanwhile}; echo mine > scratch`);
    expect(box.read('scratch')).toBe('mine\n');
  });

  test('what changed outside writes, and reports it', async () => {
    const box = Sandbox.repository({ 'src/a.ts': '1', 'src/a.md': '1' });
    const result = await attempt(box, 'echo x > src/a.ts; echo mine > src/a.md; echo mine > new', {
      snapshot: { writes: ['src/**/*.ts'] },
    });
    expect(['src/a.ts', 'src/a.md', 'new'].map((file) => box.read(file))).toEqual(['1', 'mine\n', 'mine\n']);
    expect(result.outside).toEqual(['new', 'src/a.md']);
  });

  test('a file or a HEAD that the user changed after the run, and says so', async () => {
    const box = Sandbox.repository({ a: '1', b: '2' });
    await attempt(box, 'echo x > a; echo y > b; git commit -qam task', { fail: false });
    box.sh('echo mine >> a; echo new > c; git commit -qam mine');
    const result = await rollbackWorkflow({ name: '', tasks: [] }, { stateDir: box.stateDir });
    expect(result).toMatchObject({
      status: 'partially-rolled-back',
      restores: [{ conflicts: ['a', '.git'], restored: ['b'] }],
    });
    expect([box.read('a'), box.read('b'), box.read('c'), box.sh('git log -1 --format=%s')]).toEqual([
      'x\nmine\n',
      '2',
      'new\n',
      'mine\n',
    ]);
  });
});

test('a commit made during the run stays reachable, and the report says where', async () => {
  const box = Sandbox.repository();
  const { restores } = await expectExact(box, 'echo x > a; git add a; git commit -qm precious');
  box.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(restores[0].repositories).toEqual([
    { folder: '', head: true, index: true, keptAs: expect.any(String) },
  ]);
  expect(box.sh(`git log -1 --format=%s ${restores[0].repositories[0].keptAs}`)).toBe('precious\n');
});

test('a run that moves nothing writes nothing to the repository', async () => {
  const box = Sandbox.repository();
  box.sh('echo stashed >> README.md; git stash -q; echo staged > a; git add a; touch README.md');
  const inGit = () => box.picture(/^(\.git\/knack|README\.md)$/);
  const before = inGit();
  await attempt(box, 'echo x > README.md');
  expect(inGit()).toEqual(before);
});

test('a run does not start if the snapshot fails', async () => {
  const box = Sandbox.repository();
  box.sh('echo junk > .git/index');
  await expect(attempt(box, 'echo ran >> $OUT/marks')).rejects.toThrow(
    'did not start, because the tree could not be saved',
  );
  expect(box.marks()).toEqual([]);
});
