import { relative } from 'node:path';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { loadModule } from './load';

test("a module's files are all that it imports from the workspace, and no installed package", async () => {
  const box = new Sandbox({
    'tsconfig.base.json': { compilerOptions: { paths: { '@acme/*': ['./libs/*/index.ts'] } } },
    'flow.ts':
      "export default () => [import('./near.js'), import('@acme/far'), import('linked'), import('installed')];",
    'near.ts': "import 'node:fs';",
    'libs/far/index.ts': '',
    'linked/package.json': { name: 'linked', exports: { import: './main.mjs' } },
    'linked/main.mjs': '',
    'node_modules/installed/index.js': '',
  });
  box.sh('ln -s ../linked node_modules/linked');
  const { files } = await loadModule(box.path('flow.ts'), 'flow.ts', { workspace: box.root });
  expect(files.map((file) => relative(box.root, file))).toEqual([
    'flow.ts',
    'near.ts',
    'libs/far/index.ts',
    'linked/main.mjs',
  ]);
});
