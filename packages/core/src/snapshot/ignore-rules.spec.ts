import fc from 'fast-check';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { Tree } from './tree';

const FOLDERS = ['', 'a/', 'a/b/', 'b/', '[c]/', 'a/b/a/'];
const FILES = FOLDERS.flatMap((folder) =>
  ['x.js', 'y.log', 'Z.LOG', '#h', 'sp ace'].map((name) => folder + name),
);
const PATTERNS = [
  'a',
  'a/',
  '/a',
  'b/',
  '*.log',
  '/*.js',
  '**/b/x.js',
  'a/*',
  'a/**',
  '*',
  '*/',
  '\\#h',
  'sp ace  ',
  '?.js',
  '[xy].*',
  'b/a',
  '# note',
  '',
];

test('a snapshot covers just the files that git does not ignore, also on later scans', () => {
  const box = new Sandbox(Object.fromEntries(FILES.map((file) => [file, ''])));
  box.sh('git init -q');
  const line = fc
    .tuple(fc.constantFrom('', '', '!'), fc.constantFrom(...PATTERNS))
    .map((parts) => parts.join(''));
  const text = fc.tuple(
    fc.constantFrom('', '\ufeff'),
    fc.array(line, { maxLength: 3 }),
    fc.constantFrom('\n', '\r\n'),
  );

  fc.assert(
    fc.property(fc.array(text, { minLength: FOLDERS.length, maxLength: FOLDERS.length }), (texts) => {
      box.write(
        Object.fromEntries(
          texts.map(([mark, lines, end], index) => [
            `${FOLDERS[index]}.gitignore`,
            mark + lines.join(end) + end,
          ]),
        ),
      );
      const tree = new Tree(box.stateDir, box.root);
      const covered = tree.folders
        .diff(undefined, tree.snapshot().tree)
        .filter(({ after }) => after.type === 'file');
      const expected = box.sh('git ls-files -z --others --exclude-standard').split('\0').slice(0, -1);
      expect(covered.map(({ path }) => path).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 100 },
  );
});
