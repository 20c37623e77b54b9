import { REPOSITORY } from '../../tools/testing/sandbox';
import { isHit, resultsOf, statusesOf } from './rig/pipeline';
import { Workspace } from './rig/workspace';

const MONEY = 'packages/money';
const CART = 'packages/cart';

/** The example, with Prettier. `cart` has targets of its own; `money` has only its tools' settings. */
function shop(): Workspace {
  const workspace = new Workspace('example', {
    '.prettierrc': { singleQuote: true, printWidth: 110 },
    [`${MONEY}/package.json`]: {
      name: '@shop/money',
      version: '1.0.0',
      main: 'src/index.ts',
      nx: { name: 'money' },
    },
  });
  workspace.sh(`cp -r "${REPOSITORY}/node_modules/prettier" node_modules/
    ln -s ../prettier/bin/prettier.cjs node_modules/.bin/prettier
    prettier --write --log-level=warn packages && git commit -qam format`);
  return workspace;
}

test("runs a project's own targets, supplies the missing stages, and changes no file", () => {
  const workspace = shop();
  const text = workspace.passes('run-many', '-t', 'pipeline', '-p', 'cart,money');

  expect(text).toMatch(/project +format +lint +typecheck +test\ncart +ok .*\nmoney +ok /);
  const commands = (folder: string) => resultsOf(workspace, folder).stages.map(({ command }) => command);
  expect(commands(CART)).toEqual([
    'prettier --check packages/cart',
    'nx run cart:lint',
    'nx run cart:typecheck',
    'nx run cart:test',
  ]);
  expect(commands(MONEY).map((command) => command?.split(' ')[0])).toEqual([
    'prettier',
    'eslint',
    'tsc',
    'jest',
  ]);
  expect(resultsOf(workspace, MONEY).stages[3]?.tests).toMatchObject({ failed: 0, passed: 1 });
  expect(workspace.status()).toEqual([]);
});

test('reports what each real tool finds, and fixes what can be fixed until that is rolled back', () => {
  const workspace = shop();
  const file = `${MONEY}/src/rate.ts`;
  const messy = 'let rate: number   = "high"\nexport { rate }\n';
  workspace.write({
    [file]: messy,
    [`${MONEY}/src/sum.spec.ts`]: "test('adds', () => expect(1 + 1).toBe(3));\n",
  });

  const { status, text } = workspace.nx('run', 'money:pipeline', '--continue');
  expect(status).toBe(1);
  expect(statusesOf(workspace, MONEY)).toEqual(['failed', 'failed', 'failed', 'failed']);
  for (const cause of [file, 'prefer-const', `${file}:1:5 TS2322`, 'Expected: 3'])
    expect(text).toContain(cause);
  expect(workspace.read(file)).toBe(messy);

  const fixed = workspace.passes('run', 'money:pipeline:fix', '--stages=format,lint');
  expect(fixed).toContain(`Fixed 1 file: ${file}`);
  expect(workspace.read(file)).toBe("const rate: number = 'high';\nexport { rate };\n");
  expect(workspace.knack('rollback').status).toBe(0);
  expect(workspace.read(file)).toBe(messy);
});

test("replays a pass until a dependency's source, a root config or a tool's version changes", () => {
  const workspace = shop();
  const run = () => workspace.nx('run', 'cart:pipeline', '--stages=format');
  expect(isHit(run())).toBe(false);
  workspace.sh('rm -r .knack/out && echo more >> packages/checkout/src/index.ts');
  expect(isHit(run())).toBe(true);
  expect(resultsOf(workspace, CART).status).toBe('passed');

  workspace.sh(`echo '// more' >> ${MONEY}/src/index.ts`);
  expect(isHit(run())).toBe(false);

  workspace.sh(`sed -i.bak 's/"version": "/&9/' node_modules/prettier/package.json`);
  expect(isHit(run())).toBe(false);

  workspace.write({ '.prettierrc': { singleQuote: false } });
  expect(run().status).toBe(1);
});
