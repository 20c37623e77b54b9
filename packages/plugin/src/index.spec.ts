import { REPOSITORY, Sandbox } from '../../../tools/testing/sandbox';

const INFER = `
const plugin = require(${JSON.stringify(REPOSITORY)});
const context = { workspaceRoot: process.cwd(), nxJsonConfiguration: {} };
plugin.createNodes[1](['a/project.json', 'a/agent-workflow.yaml'], undefined, context).then((results) => {
  const targets = results.flatMap(([, { projects }]) => Object.keys(projects.a.targets));
  console.log(JSON.stringify({ targets, loaded: Object.keys(require.cache) }));
});
`;

test('inference of an unchanged workspace loads neither zod nor the engine', () => {
  const box = new Sandbox({
    'infer.cjs': INFER,
    'a/project.json': '{ "targets": { "test": { "command": "true" } } }',
    'a/agent-workflow.yaml': 'tasks: [{ id: edit, run: "true" }]',
  });
  const [first, second] = [1, 2].map(() => JSON.parse(box.sh('node infer.cjs')));
  expect(first.targets).toEqual(['pipeline', 'agent-workflow', 'agent-workflow-patch']);
  expect(second.targets).toEqual(first.targets);
  expect(
    second.loaded.filter((file) => /node_modules.zod|vendor.yaml|packages.(core|learning)/.test(file)),
  ).toEqual([]);
});
