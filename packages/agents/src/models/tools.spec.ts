import { createScrubber } from '#diagnose';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { toolsFor } from './tools';
import { Workspace } from './workspace';

const SECRET = `API_TOKEN=${['hunter', 'two', '12345'].join('-')}`;

function setUp({ git = true, edits = true, commands = [] } = {}) {
  const files = { '.gitignore': 'dist/\n*.local\n', 'app/a.ts': 'one\ntwo\ntwo\n', 'lib/b.ts': 'Two\n' };
  const box = git ? Sandbox.repository(files) : new Sandbox(files);
  box.write({
    'app/.env': SECRET,
    'app/keys.local': SECRET,
    'dist/x.js': 'two',
    '.knack/config.json': '{}',
    '../out/mine': 'two',
    'node_modules/p/index.d.ts': 'types',
  });
  box.sh(
    'cd app; ln -s ../../out away; ln -s ../../out/new dangling; ln -s keys.local alias; ln -s ../.git repo',
  );
  const workspace = new Workspace(box.root, box.path('app'), (file) => !file.includes('/lib/'));
  const tools = toolsFor(workspace, createScrubber(), { edits, commands });
  return { box, tools, use: (name, input) => tools[name].use(input) };
}

describe.each([true, false])('with git: %s', (git) => {
  test('no path leads outside the workspace, or to what is private or ignored', () => {
    const { box, use } = setUp({ git });
    const before = box.picture();
    const paths = [
      '../../out/mine',
      `${box.out}/mine`,
      'away/mine',
      'away/new',
      'dangling',
      '../.git/config',
      '../.GIT/x',
      'repo/config',
      '../.knack/config.json',
      '.env',
      'keys.local',
      'alias',
      'new.local',
      '../dist/x.js',
      'a\0b',
    ];
    for (const path of paths) {
      expect(() => use('read', { path })).toThrow(/outside|private|ignored|broken link|not a path/);
      expect(() => use('edit', { path, new: 'x' })).toThrow(/outside|private|ignored|broken link|not a path/);
    }
    expect([box.picture(), box.sh('ls ../out')]).toEqual([before, 'mine\n']);
  });

  test('list and search show only what may be read', () => {
    const { use } = setUp({ git });
    expect(use('list', {})).toBe('a.ts');
    expect(use('search', { text: 'TWO', path: '..' })).toBe('a.ts:2: two\na.ts:3: two\n../lib/b.ts:1: Two');
  });
});

test("the user's own excludes count too", () => {
  const { box, use } = setUp();
  box.sh('echo notes >> .git/info/exclude; echo mine > app/notes');
  expect(() => use('read', { path: 'notes' })).toThrow('is ignored');
});

test.each([
  ['../lib/b.ts', 'outside the files that this task may change'],
  ['../node_modules/p/index.d.ts', 'is ignored'],
  ['../.gitignore', 'cannot be edited'],
])('%s can be read and not changed', (path, words) => {
  const { use } = setUp();
  expect(use('read', { path })).not.toBe('');
  expect(() => use('edit', { path, new: '' })).toThrow(words);
});

test.each([
  [{ old: 'two', new: 'x' }, 'more than once'],
  [{ old: 'three', new: 'x' }, 'is not in a.ts'],
  [{ old_string: 'one', new: 'x' }, 'The arguments are wrong'],
  [{ old: 'one' }, 'Give "new"'],
])('the edit %j changes nothing', (input, words) => {
  const { box, use } = setUp();
  expect(() => use('edit', { path: 'a.ts', ...input })).toThrow(words);
  expect(box.read('app/a.ts')).toBe('one\ntwo\ntwo\n');
});

test('an edit keeps a byte order mark and CRLF, and takes its text literally', () => {
  const { box, use } = setUp();
  box.write({ 'app/a.ts': '\ufeffa(.)\r\nb\r\nc\r\n' });
  expect(use('read', { path: 'a.ts' })).toBe('a(.)\nb\nc\n');
  use('edit', { path: 'a.ts', old: 'a(.)\nb', new: '$&\n$1' });
  expect(box.read('app/a.ts')).toBe('\ufeff$&\r\n$1\r\nc\r\n');
  use('edit', { path: 'a.ts', new: 'whole\n' });
  expect(box.read('app/a.ts')).toBe('\ufeffwhole\r\n');
});

test('files are made in new folders, and deleted', () => {
  const { box, use } = setUp();
  use('edit', { path: 'deep/er/c.ts', new: 'made' });
  use('edit', { path: 'a.ts', delete: true });
  expect([box.read('app/deep/er/c.ts'), box.has('app/a.ts')]).toEqual(['made', false]);
});

test('a secret in a file is not shown, and not written over', () => {
  const { box, use } = setUp();
  box.write({ 'app/a.ts': `${SECRET}\nrest\n` });
  const shown = use('read', { path: 'a.ts' });
  expect([shown, use('search', { text: 'hunter' })]).toEqual([
    'API_TOKEN=[REDACTED]\nrest\n',
    'No line holds that.',
  ]);
  expect(() => use('edit', { path: 'a.ts', new: `${shown}more\n` })).toThrow('hides a secret');
});

test('a long file is read in parts that join up', () => {
  const { box, use } = setUp();
  box.write({ 'app/a.ts': Array.from({ length: 4000 }, (_, index) => `line ${index + 1}`).join('\n') });
  const [, last, next] = /line (\d+)\n\(cut here: read on from line (\d+)\)$/.exec(
    use('read', { path: 'a.ts' }),
  );
  expect(Number(next)).toBe(Number(last) + 1);
  expect(use('read', { path: 'a.ts', from: Number(next) })).toMatch(new RegExp(`^line ${next}\n`));
});

test('it can edit only if it is asked to, and run only what is named', async () => {
  expect(Object.keys(setUp({ edits: false }).tools)).toEqual(['list', 'search', 'read']);
  const { use } = setUp({
    commands: [
      { name: 'checks', scripts: ['npm test'], run: async () => ({ passed: false, report: 'Boom' }) },
    ],
  });
  expect(await use('run', { name: 'checks' })).toBe('It failed.\nBoom');
  expect(() => use('run', { name: 'checks; rm -r .' })).toThrow('The arguments are wrong');
});

test.each([
  ['a hidden secret', { old: 'rest', new: 'TOKEN=[REDACTED]' }, 'hides a secret'],
  ['a gap', { new: 'first\n// ... rest of the file unchanged\n' }, 'in place of a part'],
  ['the mark of a long file', { new: 'first\n(cut here: read on from line 2)' }, 'in place of a part'],
])('%s is never written into a file', (_, edit, reason) => {
  const { box, use } = setUp();
  box.write({ 'app/a.ts': 'first\nrest\n' });
  expect(() => use('edit', { path: 'a.ts', ...edit })).toThrow(reason);
  expect(box.read('app/a.ts')).toBe('first\nrest\n');
});
