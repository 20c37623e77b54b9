import { Workspace } from './rig/workspace';

test('a real codemod is verified and kept, replayed from the cache, and a bad edit is rolled back', () => {
  const shop = new Workspace('example');
  const clean = shop.sh('git diff');

  expect(shop.passes('run-many', '-t', 'agent-workflow')).toMatch(
    /cart:agent-workflow: succeeded[^]*M packages\/cart\/src\/index.ts[^]*Logs: /,
  );
  expect(shop.status()).toEqual(
    ['cart', 'checkout', 'money'].map((name) => ` M packages/${name}/src/index.ts`),
  );
  expect(shop.read('packages/cart/src/index.ts')).toContain('sku.slice(4, 7)');
  expect(shop.json('runs')).toHaveLength(1);
  const edits = shop.sh('git diff');

  expect(shop.knack('rollback').status).toBe(0);
  expect(shop.sh('git diff')).toBe(clean);
  shop.passes('run-many', '-t', 'agent-workflow');
  expect(shop.sh('git diff')).toBe(edits);
  expect(shop.json('show')).toMatchObject({ tasks: [], projects: Array(3).fill({ cache: 'hit' }) });

  shop.reset();
  shop.sh('echo "// unfinished" >> packages/cart/src/index.ts; echo notes > packages/cart/notes.txt');
  const uncommitted = shop.sh('git diff; git status --porcelain');
  const { status, text } = shop.nx('run', 'cart:agent-workflow-hasty');
  expect(status).toBe(1);
  expect(text).toMatch(/fails with these edits, and passed before the run[^]*Expected: "RED"/);
  expect(shop.sh('git diff; git status --porcelain')).toBe(uncommitted);
});

test("a generated task passes the project's own Jest, ESLint and tsc, and its types are real", () => {
  const shop = new Workspace('example');
  shop.passes('g', 'nx-knack:task', 'greet', '--project', 'money');
  shop.write({
    'packages/money/tsconfig.json': { extends: '../../tsconfig.base.json', include: ['src', 'tasks'] },
    'packages/money/tasks/typed.spec.ts': `
      import { defineTask, defineWorkflow, tryTask, z } from 'nx-knack/workflow';
      // @ts-expect-error: the key is "needs"
      defineWorkflow({ tasks: [{ id: 'a', run: 'true', neds: [] }] });
      // @ts-expect-error: the option is a number
      defineTask({ options: z.object({ n: z.number() }), execute: ({ options }) => void options.n.trim() });
      test('a task can run a command under Jest', async () => {
        const task = defineTask({ execute: async ({ run }) => ({ outputs: { said: (await run('echo hi')).stdout } }) });
        expect((await tryTask(task)).outputs).toEqual({ said: 'hi\\n' });
      });`,
  });
  expect(
    shop.passes('run-many', '-t', 'test,lint,typecheck', '-p', 'money', '--output-style=static'),
  ).toMatch(/4 passed/);
});
