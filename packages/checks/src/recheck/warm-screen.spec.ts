import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { isRunning, REPOSITORY } from '../../../../tools/testing/sandbox';

const mend = (name: string) => `echo 'export const ${name}: number = 1;' > ${name}.ts`;

/** Repairs two files, under a `tsc` that counts its runs. */
async function repair(edits: string[], flags = '') {
  const box = withAgents(scripted('agent', ...edits), {
    '.gitignore': 'node_modules\n',
    'tsconfig.json': { compilerOptions: { strict: false, skipLibCheck: true, types: [], lib: ['es5'] } },
    'a.ts': "export const a: number = 'one';\n",
    // Its message differs under --strict.
    'b.ts': "export const b: number = ['two', null][0];\n",
    'node_modules/.bin/tsc': `echo >> $OUT/tsc; exec node ${REPOSITORY}/node_modules/typescript/bin/tsc ${flags} "$@"`,
  });
  box.sh(`chmod +x node_modules/.bin/tsc; ln -s ${REPOSITORY}/node_modules/typescript node_modules`);
  const { status } = await box.call(
    'run',
    box.workflow({ tasks: [{ id: 'fix', fix: { run: 'tsc --noEmit' } }] }),
  );
  const log = box.sh('cat .git/knack/runs/*/log.jsonl');
  return { box, status, log, runs: box.marks('tsc').length, worker: /"worker":(\d+)/.exec(log)?.[1] };
}

test('between edits a warm TypeScript stands in for tsc, and it ends with the repair', async () => {
  const { box, status, runs, worker } = await repair([mend('a'), mend('b')]);
  expect(status).toBe(0);
  expect(runs).toBe(2);
  expect(promptOf(box, 'agent-2')).toMatch(/^b\.ts:1/m);
  expect(isRunning(worker)).toBe(false);
});

test('the real check runs where the warm one does not reproduce its errors', async () => {
  const { status, runs, log } = await repair([mend('a'), mend('b')], '--strict');
  expect(status).toBe(0);
  expect(log).toContain('does not reproduce');
  expect(runs).toBe(3);
});

test('only the real check speaks against an edit', async () => {
  const { status, runs } = await repair([
    "echo 'export const a: number = missing;' > a.ts",
    `${mend('a')}; ${mend('b')}`,
  ]);
  expect(status).toBe(0);
  expect(runs).toBe(3);
});

test('a repair that needs no screen starts no worker', async () => {
  const { status, worker } = await repair([`${mend('a')}; ${mend('b')}`]);
  expect(status).toBe(0);
  expect(worker).toBeUndefined();
});
