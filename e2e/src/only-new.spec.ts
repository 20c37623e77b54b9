import { scripted } from '../../tools/testing/agents';
import { NX_JSON, Workspace } from './rig/workspace';

const OLD_ERROR = `console.log("a/build.js(1,1): error TS2304: Cannot find name 'old'."); process.exit(2);`;
const BREAK_SUM = "sed -i 's/a + b/a - b/' b/sum.js";

/** The tests of b wait for the build of a, which fails on the base too. */
function behindOldFailure(files = {}, plugins = ['nx-knack']) {
  const test = { dependsOn: ['^build'], command: 'node --test b/sum.test.js', cache: true };
  const workspace = new Workspace('bare', {
    'nx.json': { ...NX_JSON, plugins },
    '.gitignore': 'node_modules\n.nx\ndist\n',
    'a/project.json': { name: 'a', targets: { build: { command: 'node a/build.js' } } },
    'a/build.js': OLD_ERROR,
    'b/project.json': { name: 'b', implicitDependencies: ['a'], targets: { test } },
    'b/sum.js': 'exports.sum = (a, b) => a + b;\n',
    'b/sum.test.js':
      "require('node:test')('sum', () => require('node:assert').equal(require('./sum').sum(1, 2), 3));",
    '.knack/config.json': { agents: scripted('a', "sed -i 's/a - b/b + a/' b/sum.js"), defaultAgent: 'a' },
    ...files,
  });
  workspace.sh('git checkout -qb work');
  return workspace;
}

test.each([[['nx-knack']], [[]]])('a task behind an old failure runs without it; plugins: %j', (plugins) => {
  const workspace = behindOldFailure({}, plugins);
  workspace.sh(BREAK_SUM);
  const { status, text } = workspace.knack('heal', '--check', '--only-new');
  expect(text).toContain('1 error is left, in `nx run b:test`');
  expect(status).toBe(1);
});

test('its failure is healed, and the old one is left alone', () => {
  const workspace = behindOldFailure();
  workspace.sh(BREAK_SUM);
  const { status, text } = workspace.knack('heal', '--only-new');
  expect(text).toContain('Left alone, as the base has it too: a/build.js:1:1');
  expect(status).toBe(0);
  expect(workspace.read('b/sum.js')).toContain('b + a');
});

test('a task that cannot do without the failed build is named, and costs no call', () => {
  const workspace = behindOldFailure({ 'b/sum.js': "exports.sum = require('../a/dist/sum.js');\n" });
  workspace.sh('echo >> b/sum.js');
  const { status, text } = workspace.knack('heal', '--only-new');
  expect(text).toMatch(/`nx run b:test` did not run[^]*a:build, which fails on the base too/);
  expect(status).toBe(1);
  expect(workspace.marks('calls')).toEqual([]);
});

test('a task is not passed on the stale outputs of a build that the branch has changed, however far up', () => {
  // As tsc does, it writes its record though it emits nothing.
  const build = { dependsOn: ['^build'], command: 'node m/build.js' };
  const test = { dependsOn: ['^build'], command: 'node --test b/sum.test.js' };
  const workspace = behindOldFailure({
    'm/project.json': { name: 'm', implicitDependencies: ['a'], targets: { build } },
    'm/dist/sum.js': 'module.exports = (a, b) => a + b;\n',
    'm/build.js': `const fs = require('node:fs'); fs.mkdirSync('m/dist', { recursive: true }); fs.writeFileSync('m/dist/m.tsbuildinfo', ''); ${OLD_ERROR}`,
    'b/project.json': { name: 'b', implicitDependencies: ['m'], targets: { test } },
    'b/sum.js': "exports.sum = require('../m/dist/sum.js');\n",
  });
  workspace.write({ 'm/sum.js': 'module.exports = (a, b) => a - b;\n' });
  const { status, text } = workspace.knack('heal', '--check', '--only-new');
  expect(text).toContain('the outputs of an earlier m:build');
  expect(status).toBe(1);
});

test('the base is checked in the recorded configuration', () => {
  const build = { command: 'true', configurations: { ci: { command: 'node a/build.js' } } };
  const workspace = behindOldFailure({
    'a/project.json': { name: 'a', targets: { build } },
    '.knack/config.json': { checks: { test: [], build: [{ target: 'build', configuration: 'ci' }] } },
  });
  workspace.write({ 'a/other.js': '' });
  const { status, text } = workspace.knack('heal', '--only-new');
  expect(text).toContain('Left alone, as the base has it too');
  expect(status).toBe(0);
});
