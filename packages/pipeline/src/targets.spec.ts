import { Sandbox } from '../../../tools/testing/sandbox';
import { proposeTargets } from './targets';
import { Files } from './tools/files';

function propose(contents: Record<string, string>, folder: string, targets = {}) {
  const sandbox = new Sandbox(contents);
  return {
    sandbox,
    ...proposeTargets(new Files(sandbox.root), { name: 'a', folder, targets, holdsOthers: false }),
  };
}

test('proposes the stages that have a tool and no target', () => {
  const { targets, notes } = propose(
    { '.prettierrc': '', 'eslint.config.js': '', 'a/jest.config.js': '' },
    'a',
    { lint: {} },
  );
  expect(Object.keys(targets)).toEqual(['format', 'test-fast', 'test-all']);
  expect(notes).toEqual(['lint exists, and is kept', 'typecheck is left out: not set up for tsc']);
  expect(targets.format?.inputs).toEqual(['{projectRoot}/**/*', '{workspaceRoot}/.prettierrc']);
  expect(targets['test-all']).toMatchObject({
    outputs: ['{workspaceRoot}/coverage/a'],
    options: { command: 'jest --ci --coverage --coverageDirectory=../coverage/a', cwd: 'a' },
  });
});

test("gives a folder's name to the shell as one word", () => {
  const folder = "it's $(a) b";
  const { targets, sandbox } = propose({ '.prettierrc': '', [`${folder}/a.js`]: '' }, folder);
  expect(sandbox.sh(`prettier() { echo "$2"; }; ${targets.format?.options?.command}`)).toBe(`${folder}\n`);
});
