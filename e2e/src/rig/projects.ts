/** The projects lib and app, where app depends on lib, each with a workflow if one is given. */
export function libAndApp(workflows: { lib?: object; app?: object }, targets = {}) {
  return {
    'lib/project.json': { name: 'lib', tags: ['type:lib'], targets },
    'lib/a.txt': 'lib\n',
    'app/project.json': { name: 'app', implicitDependencies: ['lib'], targets },
    'app/a.txt': 'app\n',
    ...Object.fromEntries(
      Object.entries(workflows).map(([name, workflow]) => [`${name}/agent-workflow.yaml`, workflow]),
    ),
  };
}
