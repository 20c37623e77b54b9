// Workspaces whose packages or cache are not in the usual place.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { Sandbox } from '../../tools/testing/sandbox';
import { noted } from '../../tools/testing/tasks';
import { statusesOf } from './rig/pipeline';
import { NX_JSON, Workspace } from './rig/workspace';

const PROJECT = {
  'a/project.json': { name: 'a', targets: { test: { command: 'node a/index.js', cache: true } } },
  'a/index.js': 'void 0;\n',
  'a/agent-workflow.yaml': `tasks:\n  - ${JSON.stringify(noted('echo "void 1;" >> index.js'))}\nverify: [{ nx: test }]\n`,
};
const sharesCache = parseInt(process.env.E2E_NX_VERSION ?? '24') >= 24;

(sharesCache ? test : test.skip)(
  'a second git worktree replays a patch from the cache that Nx shares in the home folder',
  () => {
    // Nx shares nothing where the home folder is within the temporary one.
    const home = mkdtempSync('/var/tmp/knack-home-');
    try {
      const workspace = new Workspace('bare', PROJECT);
      workspace.sh(
        `cp ~/.gitconfig ${home} && git worktree add -q ../second && cp -al node_modules ../second`,
      );
      workspace.env.HOME = home;
      workspace.passes('run', 'a:agent-workflow');
      const second = workspace.run('node_modules/.bin/nx', ['run', 'a:agent-workflow'], { cwd: '../second' });
      expect([second.status, workspace.marks(), workspace.read('../second/a/index.js')]).toEqual([
        0,
        ['a'],
        'void 0;\nvoid 1;\n',
      ]);
      expect(readdirSync(`${home}/.nx`)).not.toEqual([]);
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  },
);

test("a workflow and a pipeline work under Yarn's Plug'n'Play", () => {
  const box = Sandbox.repository({
    ...PROJECT,
    '.gitignore': '.nx\n.yarn\n.pnp.*\n',
    '.prettierrc': {},
    'nx.json': NX_JSON,
    'package.json': { name: 'plugged' },
    'yarn.lock': '',
  });
  Object.assign(box.env, JSON.parse(process.env.E2E_NPM_ENV), { YARN_ENABLE_TELEMETRY: '0' });
  box.env.YARN_NPM_REGISTRY_SERVER = box.sh('npm config get registry').trim();
  box.sh('npm install --prefix ../yarn @yarnpkg/cli-dist@4');
  box.env.PATH = `${box.top}/yarn/node_modules/.bin:${box.env.PATH}`;
  box.sh(
    `yarn add -D ${process.env.E2E_NX} prettier@3 nx-knack@${process.env.E2E_TARBALL} && yarn prettier --write a`,
  );

  for (const target of ['a:agent-workflow', 'a:pipeline']) {
    const { status, text } = box.run('yarn', ['nx', 'run', target]);
    if (status !== 0) throw new Error(text);
  }
  expect([box.read('a/index.js'), statusesOf(box, 'a')]).toEqual([
    'void 0;\nvoid 1;\n',
    ['passed', 'skipped', 'skipped', 'passed'],
  ]);
});
