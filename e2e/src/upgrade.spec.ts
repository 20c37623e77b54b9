// Real packages from the registry, and a scripted agent that mends one named file a call.
import { scripted } from '../../tools/testing/agents';
import { REPOSITORY, type Sandbox } from '../../tools/testing/sandbox';
import { NX_JSON, Workspace } from './rig/workspace';

const COMMIT = 'git add -A && git commit -qm more';

function withRegistry<Box extends Sandbox>(box: Box): Box {
  Object.assign(box.env, JSON.parse(process.env.E2E_NPM_ENV), { npm_config_audit: 'false' });
  return box;
}

function zodWorkspace() {
  const workspace = withRegistry(new Workspace('bare', { 'nx.json': { ...NX_JSON, plugins: [] } }));
  const setUp = `const { cases } = await import('${REPOSITORY}/tools/upgrades/cases.mjs');
(await import('${REPOSITORY}/tools/upgrades/set-up.mjs')).setUpCase(cases.zod, '.', process.env.OUT);`;
  workspace.run('node', ['--input-type=module', '-e', setUp]);
  workspace.sh(`npm install -DE zod@3.25.76 typescript@5.9.3 && ${COMMIT}`);
  workspace.sh(`git checkout -qb bump && npm install -DE --package-lock-only zod@4.1.12 && ${COMMIT}`);
  const answers = Object.entries(JSON.parse(workspace.read('../out/answers.json')));
  return { workspace, wrong: () => answers.filter(([path, text]) => workspace.read(path) !== text) };
}

test("a bot's bump of zod from 3 to 4 is healed in a few calls, and in another repository by the rules alone", () => {
  const { workspace, wrong } = zodWorkspace();
  expect([workspace.knack('heal').status, wrong()]).toEqual([0, []]);
  const calls = workspace.marks('calls').map((line) => JSON.parse(line).prompt);
  expect(calls.length).toBeLessThanOrEqual(6);
  expect(calls[0]).toMatch(/Now, quoted from .*\n +function record[^]*upgraded: zod 3.25.76 to 4.1.12/);
  const lessons = workspace.knack('instincts', 'export').stdout;
  expect(lessons).toContain('upgrade: zod 3.25.76 to 4.1.12');

  const other = zodWorkspace();
  other.workspace.write({ '../out/lessons.md': lessons });
  other.workspace.sh('knack instincts import $OUT/lessons.md');
  expect(other.workspace.knack('heal').status).toBe(0);
  expect(other.wrong()).toEqual([]);
  expect(other.workspace.marks('calls')).toEqual([]);
}, 600_000);

test("a bump runs the package's migrations, and hands the agent the prompts that their code has not waived", () => {
  const workspace = withRegistry(
    new Workspace('bare', {
      'a/project.json': { name: 'a', targets: { test: { command: 'grep -q new a/settings' } } },
      'a/settings': 'old\n',
      '.knack/config.json': { agents: scripted('a', 'echo followed > a/notes'), defaultAgent: 'a' },
    }),
  );
  const generators = {
    earlier: { version: '1.0.0', implementation: './absent' },
    code: { version: '2.0.0-beta.1', implementation: './migrate' },
    words: { version: '2.0.0', prompt: './words.md' },
    waived: { version: '2.0.0', implementation: './migrate#waive', prompt: './words.md' },
    told: { version: '2.0.0', implementation: './migrate#tell', prompt: './words.md' },
    unmet: { version: '2.0.0', prompt: './words.md', requires: { nx: '<1' } },
  };
  const release = (version) => {
    workspace.write({
      '../kit/package.json': { name: 'kit', version, 'nx-migrations': { migrations: './migrations.json' } },
      '../kit/migrations.json': { generators },
      '../kit/migrate.js': `exports.default = (tree) => tree.write('a/settings', 'new\\n');
exports.waive = async () => ({ skipAgentic: true });
exports.tell = () => ({ agentContext: ['a/x.ts is left'], nextSteps: ['Rotate the token.'] });`,
      '../kit/words.md': 'Write the notes.\n',
    });
    workspace.sh(
      `(cd ../kit && npm pack) && npm install -D ../kit/kit-${version}.tgz && npm pkg set devDependencies.kit=${version} && ${COMMIT}`,
    );
  };
  release('1.0.0');
  workspace.sh('git checkout -qb bump');
  release('2.0.0');
  const { status, text } = workspace.knack('heal');
  expect(text).toContain('ran 3 migrations of kit, which changed 1 file');
  expect(text).toMatch(/The migration told of kit leaves these steps to you:\n +Rotate the token/);
  expect([status, workspace.status(), workspace.marks('calls')]).toEqual([
    0,
    [' M a/settings', '?? a/notes'],
    ['a', 'a'],
  ]);
  expect(workspace.read('../out/a-1')).toMatch(/kit 1.0.0 to 2.0.0[^]*Write the notes/);
  expect(workspace.read('../out/a-2')).toMatch(/"told"[^]*a\/x.ts is left/);
});
