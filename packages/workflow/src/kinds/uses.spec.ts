// Jest's own loader cannot give a TypeScript task Node's modules, so these start the binary.
import { Sandbox } from '../../../../tools/testing/sandbox';

const files = {
  'tasks/word.ts': "export const word: string = 'hello';",
  'tasks/greet.ts': `
    import { writeFileSync } from 'node:fs';
    import { defineTask, z } from 'nx-knack/workflow';
    import { word } from './word.js';
    export default defineTask({
      options: z.strictObject({ times: z.number(), file: z.string().default('made') }),
      async execute({ cwd, options }) {
        console.log('noise');
        writeFileSync(cwd + '/' + options.file, word.repeat(options.times));
        return { outputs: { length: word.length }, rollbackData: { slot: 7 } };
      },
      async rollback({ run, options }, { rollbackData }) {
        await run(\`echo undo \${options.times} \${rollbackData?.slot} >> $OUT/marks\`);
      },
    });`,
};
const flow = (options) =>
  `inputs: { n: { default: 2 } }\ntasks:\n  - id: a\n    uses: ./tasks/greet.ts\n    with:\n      ${options}\n`;

test('runs TypeScript with typed options, and a later process can roll it back', () => {
  const box = new Sandbox({ ...files, 'flow.yaml': flow('times: ${{ inputs.n }}') });
  expect(box.json('run', 'flow.yaml').tasks[0].outputs).toEqual({ length: 5 });
  expect(box.read('made')).toBe('hellohello');
  expect(box.knack('rollback').status).toBe(0);
  expect([box.marks(), box.has('made')]).toEqual([['undo 2 7'], false]);
});

test.each([
  ['times: many', 'flow.yaml:6: "times" must be a number, not "many"'],
  ['time: 2', 'flow.yaml:6: unknown key "time". Did you mean "times"?'],
])('refuses the option `%s`', (options, message) => {
  const box = new Sandbox({ ...files, 'flow.yaml': flow(options) });
  expect(box.knack('run', 'flow.yaml')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
