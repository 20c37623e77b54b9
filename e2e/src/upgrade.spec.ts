// Real packages from the registry, and a scripted agent that mends one named file a call.
import { scripted } from '../../tools/testing/agents';
import { REPOSITORY, Sandbox } from '../../tools/testing/sandbox';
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
  expect(calls[0]).toMatch(/upgraded: zod 3.25.76 to 4.1.12[^]*\n\+ function record/);
  const lessons = workspace.knack('instincts', 'export').stdout;
  expect(lessons).toContain('upgrade: zod 3.25.76 to 4.1.12');

  const other = zodWorkspace();
  other.workspace.write({ '../out/lessons.md': lessons });
  other.workspace.sh('knack instincts import $OUT/lessons.md');
  expect(other.workspace.knack('heal').status).toBe(0);
  expect(other.wrong()).toEqual([]);
  expect(other.workspace.marks('calls')).toEqual([]);
}, 600_000);

const INSTALLS = {
  npm: '',
  pnpm: 'pnpm@10',
  yarn: '@yarnpkg/cli-dist@4',
  bun: 'bun@1',
};

test.each(Object.entries(INSTALLS))(
  '%s: what passes is upgraded, the rest is named, and a rollback undoes it',
  (manager, source) => {
    const ms = manager === 'pnpm' ? 'catalog:' : '2.0.0';
    const box = withRegistry(
      Sandbox.repository({
        '.gitignore': 'node_modules\n.yarn\n',
        '.yarnrc.yml': 'nodeLinker: node-modules\n',
        ...(manager === 'pnpm' && { 'pnpm-workspace.yaml': 'packages: [a]\ncatalog:\n  ms: 2.0.0\n' }),
        'package.json': {
          name: 'top',
          private: true,
          workspaces: ['a'],
          dependencies: { 'escape-string-regexp': '1.0.5' },
        },
        'a/package.json': { name: 'a', version: '1.0.0', dependencies: { ms } },
        'check.js':
          "if (typeof require('escape-string-regexp') !== 'function') throw new Error('it is no function');\n",
        '.knack/config.json': {
          agents: scripted('a', `sed -i 's/5.0.0/1.0.5/' package.json`),
          defaultAgent: 'a',
        },
      }),
    );
    Object.assign(box.env, {
      YARN_ENABLE_TELEMETRY: '0',
      DO_NOT_TRACK: '1',
      PATH: `${box.top}/tools/node_modules/.bin:${box.env.PATH}`,
    });
    box.env.YARN_NPM_REGISTRY_SERVER = box.env.NPM_CONFIG_REGISTRY = box.sh('npm config get registry').trim();
    if (source)
      box.sh(
        `mkdir ../tools && cd ../tools && echo '{"allowScripts":{"bun":true}}' > package.json && npm install ${source}`,
      );
    box.sh(`${manager} install && ${COMMIT}`);
    const installed = () => box.sh(`cd a && node -p "require('ms/package.json').version"`).trim();

    const task = {
      id: 'up',
      upgrade: ['ms@2.1', 'escape-string-regexp@5.0.0'],
      codemod: 'echo ran >> $OUT/marks',
      fix: { run: 'node check.js' },
      attempts: 1,
    };
    const { status, text } = box.knack('run', box.workflow({ tasks: [task] }));
    expect(text).toMatch(/upgrading ms 2.0.0 to 2.1.3[^]*could not upgrade escape-string-regexp 5.0.0/);
    expect(text).toContain('rejected, as it pins a package back');
    expect([status, installed(), box.marks().length, box.status().length]).toEqual([1, '2.1.3', 3, 2]);
    box.sh('node check.js');
    box.knack('rollback');
    expect([installed(), box.status()]).toEqual(['2.0.0', []]);
  },
  300_000,
);

test("a bump runs the package's migrations, and hands their prompts to the agent", () => {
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
    unmet: { version: '2.0.0', prompt: './words.md', requires: { nx: '<1' } },
  };
  const release = (version) => {
    workspace.write({
      '../kit/package.json': { name: 'kit', version, 'nx-migrations': { migrations: './migrations.json' } },
      '../kit/migrations.json': { generators },
      '../kit/migrate.js': "exports.default = (tree) => tree.write('a/settings', 'new\\n');",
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
  expect(text).toContain('ran 1 migration of kit, which changed 1 file');
  expect([status, workspace.status(), workspace.marks('calls')]).toEqual([
    0,
    [' M a/settings', '?? a/notes'],
    ['a'],
  ]);
  expect(workspace.read('../out/a-1')).toMatch(/kit 1.0.0 to 2.0.0[^]*Write the notes/);
});
