import { scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

test("TypeScript's own safe fixes come before any agent", () => {
  const compilerOptions = {
    noEmit: true,
    noImplicitOverride: true,
    verbatimModuleSyntax: true,
    module: 'preserve',
    types: [],
    skipLibCheck: true,
    lib: ['es2015'],
  };
  const box = withAgents(scripted('a', 'true'), {
    '.gitignore': 'node_modules\n',
    'tsconfig.json': { compilerOptions },
    'a.ts': 'export class A { go() {} }\nexport interface T {}\nexport interface U {}\n',
    // The compiler throws on its combined fix for two types in one import.
    'c.ts': "import { T, U } from './a';\nexport type V = T | U;\n",
    'd.ts': 'export async function count(name: Promise<string>) {\n  return name.length;\n}\n',
    'b.ts': "\ufeffimport { A, T } from './a';\r\nexport class B extends A {\r\n  go(_?: T) {}\r\n}\r\n",
  });
  box.sh(`ln -s ${REPOSITORY}/node_modules node_modules`);
  const { status } = box.json('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'tsc' } }] }));
  expect([status, box.marks('calls')]).toEqual(['succeeded', []]);
  expect(box.read('b.ts')).toMatch(/^\ufeffimport \{ A, type T \}.*\r\n.*\r\n {2}override go/);
  expect(box.read('d.ts')).toContain('return (await name).length;');
});
