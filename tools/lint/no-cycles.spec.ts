import { Linter } from 'eslint';
import { Sandbox } from '../testing/sandbox';
import rule from './no-cycles';

test.each([
  ['files', { 'a.ts': "import './b';", 'b.ts': "import './a';" }, 1],
  ['folders', { 'x/a.ts': "import '../y/b';", 'y/b.ts': '', 'y/c.ts': "import '../x/d';", 'x/d.ts': '' }, 1],
  ['types alone', { 'a.ts': "import './b';", 'b.ts': "import type { A } from './a';" }, 0],
])('a circle of %s', (_, files, problems) => {
  const box = new Sandbox(files);
  const [[file, text]] = Object.entries(files);
  const config = {
    files: ['**/*.ts'],
    plugins: { own: { rules: { rule } } },
    rules: { 'own/rule': ['error', box.root] },
  };
  expect(new Linter({ cwd: box.root }).verify(text, config, box.path(file))).toHaveLength(problems);
});
