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
    'e.ts': "import Shape from './f';\nexport type Box = Shape;\n",
    'f.ts': 'export default interface Shape {}\n',
    'd.ts': 'export async function count(name: Promise<string>) {\n  return name.length;\n}\n',
    'b.ts': "\ufeffimport { A, T } from './a';\r\nexport class B extends A {\r\n  go(_?: T) {}\r\n}\r\n",
  });
  box.sh(`ln -s ${REPOSITORY}/node_modules node_modules`);
  const { status } = box.json('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'tsc' } }] }));
  expect([status, box.marks('calls')]).toEqual(['succeeded', []]);
  expect(box.read('b.ts')).toMatch(/^\ufeffimport \{ A, type T \}.*\r\n.*\r\n {2}override go/);
  expect(box.read('d.ts')).toContain('return (await name).length;');
});

test('a missing extension needs no agent, if only one file fits', async () => {
  const compilerOptions = { noEmit: true, module: 'node16', types: [], skipLibCheck: true, lib: ['es5'] };
  const box = withAgents(
    {},
    {
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module' },
      'tsconfig.json': { compilerOptions },
      'log.ts': 'export {};\n',
      'user.model.ts': 'export {};\n',
      'db/index.ts': 'export {};\n',
      'main.ts': `export * from './log';\nexport * from "./user.model";\nexport * from './db';\n`,
    },
  );
  box.sh(`ln -s ${REPOSITORY}/node_modules node_modules`);
  await box.call('run', box.workflow({ tasks: [{ id: 'repair', fix: { run: 'tsc' } }] }));
  expect(box.read('main.ts')).toBe(
    `export * from './log.js';\nexport * from "./user.model.js";\nexport * from './db/index.js';\n`,
  );
});
