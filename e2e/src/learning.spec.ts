import { Workspace } from './rig/workspace';

const project = (name) => ({
  [`${name}/project.json`]: {
    name,
    targets: { test: { command: 'node main.js', options: { cwd: name }, cache: true } },
  },
  [`${name}/main.js`]: `const name = '${name}';\nconsole.log('${name}:', name.trimm());\n`,
});

test.each(['false', 'true'])(
  "a person's fix under plain nx is learned, shown and replayed; daemon: %s",
  (daemon) => {
    const workspace = new Workspace('bare', {
      ...project('a'),
      ...project('b'),
      'b/agent-workflow.yaml': { tasks: [{ id: 'repair', fix: { nx: 'test' } }] },
      '.knack/config.json': {},
    });
    workspace.env.NX_DAEMON = daemon;
    workspace.nx('test', 'a');
    workspace.sh('sed -i s/trimm/trim/ a/main.js');
    workspace.passes('test', 'a');
    expect(workspace.json('instincts', 'list')).toMatchObject([
      { project: 'a', action: expect.stringContaining("+console.log('a:', name.trim());") },
    ]);

    expect(workspace.nx('run', 'b:pipeline').text).toContain('This error was fixed here before');
    expect(workspace.passes('run', 'b:agent-workflow')).toContain('mended by the known fix');
    expect(workspace.status()).toEqual([' M a/main.js', ' M b/main.js']);
    // The Nx commands inside the pipeline and the workflow taught nothing of their own.
    expect(workspace.json('fixes').length).toBe(1);
  },
);
