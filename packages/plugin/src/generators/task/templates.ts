export type TestRunner = 'jest' | 'vitest' | 'node';

export function taskSource(): string {
  return `import { defineTask, z } from 'nx-knack/workflow';

export default defineTask({
  // What the workflow gives under \`with\`. It is checked before the run starts.
  options: z.strictObject({ name: z.string() }),

  // Edit files under context.cwd, or start a command with context.run.
  async execute(context) {
    const greeting = \`Hello, \${context.options.name}\`;
    context.logger.info(greeting);
    return { outputs: { greeting }, rollbackData: { greeting } };
  },

  // Files are restored for you. Undo any other effect here.
  async rollback(context, result) {
    context.logger.info(\`Taking back: \${result.rollbackData?.greeting}\`);
  },
});
`;
}

/** `path` leads from the test to the task. */
export function testSource(name: string, path: string, runner: TestRunner): string {
  const equal = (actual: string, expected: string) =>
    runner === 'node' ? `assert.equal(${actual}, ${expected});` : `expect(${actual}).toBe(${expected});`;
  const head = {
    jest: `import { tryTask } from 'nx-knack/workflow';\nimport task from '${path}';`,
    vitest: `import { tryTask } from 'nx-knack/workflow';\nimport { expect, test } from 'vitest';\nimport task from '${path}';`,
    node: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { URL } from 'node:url';
import { tryTask } from 'nx-knack/workflow';

const task = new URL('${path}', import.meta.url);`,
  }[runner];
  return `${head}

const options = { name: 'world' };

test('${name} greets by name', async () => {
  const result = await tryTask(task, { options });
  ${equal("result.outputs['greeting']", "'Hello, world'")}
});

test('${name} is rolled back when a later task fails', async () => {
  const result = await tryTask(task, { options, thenRollBack: true });
  ${equal('result.compensated', 'true')}
});
`;
}
