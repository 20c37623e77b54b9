import { locate } from '#disk';
import { REPOSITORY, Sandbox } from '../../../../tools/testing/sandbox';
import { planFixes, planStages } from '../plan/plan';
import { Files } from '../tools/files';
import { runPipelines } from './batch';

const UNTIDY = '#   Title\n';

/** The projects `a`, `b` and `idle` have a pipeline, and `bare` has none. None of them has JavaScript but `a`. */
function workspaceWith(changed: string): Sandbox {
  const targets = { pipeline: { executor: 'nx-knack:pipeline' } };
  const nodes = Object.fromEntries(['a', 'b', 'idle'].map((root) => [root, { data: { root, targets } }]));
  const sandbox = Sandbox.repository({
    '.gitignore': 'node_modules\n.nx\n',
    '.prettierrc': {},
    '.nx/workspace-data/project-graph.json': { nodes: { ...nodes, bare: { data: { root: 'bare' } } } },
    'a/index.js': '',
    'old.md': UNTIDY,
  });
  sandbox.sh(`ln -s "${REPOSITORY}/node_modules" .`);
  sandbox.write({ [changed]: UNTIDY });
  return sandbox;
}

async function listFailing(sandbox: Sandbox, { fix = false } = {}) {
  const files = new Files(sandbox.root);
  const choices = { stages: ['format'], recorded: { format: 'changed' } };
  const pipelines = ['a', 'b'].map((name) => {
    const project = { name, folder: name, targets: {}, holdsOthers: false };
    const fixes = fix ? planFixes(files, project, choices) : [];
    return { project, plans: planStages(files, project, choices), fixes, output: `.knack/out/${name}` };
  });
  const batch = { place: locate(sandbox.root, sandbox.env), pipelines, parallel: 2, hashedAt: Date.now() };
  const host = { signal: new AbortController().signal, onEvent() {}, onWait() {} };
  const { results } = await runPipelines(batch, host);
  return results.filter(({ status }) => status === 'failed').map(({ project }) => project);
}

test.each([
  ['of no project fails one pipeline', 'notes.md', ['a']],
  ['of a project with no pipeline fails one pipeline', 'bare/notes.md', ['a']],
  ['of a project with no JavaScript fails that project', 'b/notes.md', ['b']],
  ['of a project that is not run is left to its pipeline', 'idle/notes.md', []],
])('an untidy changed file %s', async (_, changed, failing) => {
  expect(await listFailing(workspaceWith(changed))).toEqual(failing);
});

test('the fix formats a changed file of no project, and a rollback undoes that', async () => {
  const sandbox = workspaceWith('notes.md');
  expect(await listFailing(sandbox, { fix: true })).toEqual([]);
  expect(sandbox.read('notes.md')).toBe('# Title\n');
  await sandbox.call('rollback');
  expect(sandbox.read('notes.md')).toBe(UNTIDY);
});
