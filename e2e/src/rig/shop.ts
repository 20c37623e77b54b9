import { readFileSync } from 'node:fs';
import { REPOSITORY } from '../../../tools/testing/sandbox';
import { NX_JSON, Workspace } from './workspace';

/** As tsc would, it reports each import that lib does not export. */
const TYPECHECK = `const fs = require('node:fs');
const file = process.argv[2] + '/index.mjs';
const exported = fs.readFileSync('lib/index.mjs', 'utf8');
for (const [, name] of fs.readFileSync(file, 'utf8').matchAll(/import \\{ (\\w+) \\}/g)) {
  if (exported.includes('export const ' + name + ' ')) continue;
  console.log(file + "(1,10): error TS2305: Module 'lib' has no exported member '" + name + "'.");
  process.exitCode = 2;
}`;

function project(name: string, source: string, expected: number, needs: string[]) {
  const targets = {
    typecheck: { command: `node tools/typecheck.cjs ${name}`, cache: true },
    test: { command: `node --test ${name}/index.test.mjs`, cache: true },
  };
  return {
    [`${name}/project.json`]: { name, implicitDependencies: needs, targets },
    [`${name}/index.mjs`]: source,
    [`${name}/index.test.mjs`]: `import { test } from 'node:test';
import assert from 'node:assert';
import { value } from './index.mjs';
test('${name} has its value', () => assert.equal(value, ${expected}));
`,
  };
}

/** On a branch: lib, which cart and till use, and docs. Its agent knows only what a prompt tells it. */
export function shop(files = {}, agents = {}): Workspace {
  const user = "import { double } from '../lib/index.mjs';\nexport const value = double(3);\n";
  const workspace = new Workspace('bare', {
    'nx.json': { ...NX_JSON, plugins: [] },
    ...project('lib', 'export const double = (n) =>\n  n * 2;\nexport const value = 1;\n', 1, []),
    ...project('cart', user, 6, ['lib']),
    ...project('till', user, 6, ['lib']),
    ...project('docs', 'export const value =\n  7;\n', 7, []),
    'tools/typecheck.cjs': TYPECHECK,
    'tools/agent.mjs': readFileSync(`${REPOSITORY}/e2e/example/tools/scripted-agent.mjs`),
    '.knack/config.json': {
      defaultAgent: 'script',
      agents: {
        script: {
          type: 'command',
          command: ['sh', '-c', 'echo >> $OUT/calls; tee -a $OUT/prompts | node tools/agent.mjs'],
        },
        ...agents,
      },
    },
    ...files,
  });
  workspace.sh('git checkout -qb work');
  return workspace;
}

export const RENAME =
  "sed -i 's/const double/const twice/' lib/index.mjs; git commit -qam 'Rename double to twice'";
