import { REPOSITORY, Sandbox } from '../../tools/testing/sandbox';

test('nx add installs from a git URL, and turns the plugin on', () => {
  const source = new Sandbox();
  source.sh(
    `git -C "${REPOSITORY}" ls-files -co --exclude-standard -z | tar -C "${REPOSITORY}" --null --ignore-failed-read -T - -cf - | tar -xf -; git init -q; git add -A; git commit -qm source`,
  );
  const workspace = new Sandbox({
    '.gitignore': 'node_modules\n.nx\n',
    'nx.json': '{ "analytics": false }',
    'package.json': '{ "name": "fresh" }',
    'lib/project.json': '{ "name": "lib" }',
  });
  Object.assign(workspace.env, JSON.parse(process.env.E2E_NPM_ENV));
  workspace.sh(
    `git init -q; npm install -D ${process.env.E2E_NX}; npx nx add nx-knack@git+file://${source.root}`,
  );
  workspace.write({ 'lib/agent-workflow.yaml': 'tasks: [{ id: a, run: touch made }]' });
  workspace.sh('npx nx run lib:agent-workflow');
  expect(workspace.has('lib/made')).toBe(true);
});
