import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';
import { appendTask } from './append';

function appended(file, text) {
  const tree = createTreeWithEmptyWorkspace();
  tree.write(file, text);
  appendTask(tree, file, { id: 'new', run: 'x' });
  return tree.read(file, 'utf-8');
}

test.each([
  [
    'w.yaml',
    'tasks:\n  - id: a   # first\n    run: |\n      one\n\n# checks\nverify: []\n',
    'tasks:\n  - id: a   # first\n    run: |\n      one\n  - id: new\n    run: x\n\n# checks\nverify: []\n',
  ],
  [
    'w.yaml',
    '\ufefftasks:\r\n- {id: a, run: "1"}',
    '\ufefftasks:\r\n- {id: a, run: "1"}\r\n- id: new\r\n  run: x\r\n',
  ],
  ['w.yaml', 'tasks: []\n', 'tasks: [ { id: new, run: x } ]\n'],
  [
    'w.json',
    '{\n  // note\n  "tasks": []\n}',
    '{\n  // note\n  "tasks": [\n    {\n      "id": "new",\n      "run": "x"\n    }\n  ]\n}',
  ],
  [
    'w.ts',
    "export default { tasks: [{ id: 'a', run: ']', needs: [] } // ]\n] };",
    'export default { tasks: [{ id: \'a\', run: \']\', needs: [] },\n    { id: "new", run: "x" }, // ]\n] };',
  ],
])('a task is added to %s, and nothing else changes: %#', (file, before, after) => {
  expect(appended(file, before)).toBe(after);
});

test.each([
  ['w.yaml', 'tasks:\n  - id: new\n', 'has a task "new" already'],
  ['w.yaml', 'tasks:\n\t- a', 'w.yaml:2: this is not valid YAML'],
  ['w.ts', 'export default build();', 'has no list'],
])('%s is refused: %#', (file, text, message) => {
  expect(() => appended(file, text)).toThrow(message);
});
