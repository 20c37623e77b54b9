// What users wrote for version 0.1.0, as they wrote it. Remove a part only with an upgrade step in the changelog.
import { Workspace } from './rig/workspace';

const PROGRAM = `import { commandTask, defineTask, runCommands, runWorkflow } from 'nx-knack/core';
import { defineBenchmark } from 'nx-knack/bench';
import { defineWorkflow, tryTask } from 'nx-knack/workflow';
const first = await runCommands([{ command: 'echo reserved', undo: 'true' }, 'exit 1']);
const tasks = [defineTask({ id: 'a', execute: () => ({ outputs: { n: 7 } }) }), commandTask({ id: 'b', needs: ['a'], command: 'true' })];
const second = await runWorkflow({ name: 'old', tasks });
console.log(first.status, second.tasks[0].outputs.n, [defineBenchmark, defineWorkflow, tryTask].map((one) => typeof one).join());`;

const CONFIG = {
  version: 1,
  defaultAgent: 'script',
  agents: {
    script: { type: 'command', command: ['sh', '-c', 'echo good > state'] },
    local: {
      type: 'ollama',
      model: 'any',
      contextTokens: 4096,
      temperature: 0,
      price: { input: 0, output: 0 },
    },
    remote: { type: 'openai-compatible', model: 'any', baseUrl: 'http://127.0.0.1:8080/v1', tools: 'text' },
    claude: { type: 'claude' },
  },
  budget: { usd: 5 },
  retention: { days: 30 },
};

const HEAL = `name: heal
tasks:
  - id: repair
    fix: { nx: [test] }
    attempts: 3
    allow: ['generated/**']
budget: { usd: 2, turns: 60, time: 20m }
`;

test("its configuration and workflow heal a project, and its API's programs run", () => {
  const workspace = new Workspace('bare', {
    '.knack/config.json': CONFIG,
    'a/project.json': { name: 'a', targets: { test: { command: 'grep -q good a/state' } } },
    'a/state': 'good\n',
    'a/agent-workflow.yaml': HEAL,
    'old.mjs': PROGRAM,
  });
  expect(workspace.sh('node old.mjs')).toBe('rolled-back 7 function,function,function\n');

  workspace.sh('echo bad > a/state; git commit -qam Break');
  Object.assign(workspace.env, { CI: 'true', NX_BASE: 'HEAD^' });
  expect(workspace.nx('affected', '-t', 'pipeline').status).toBe(1);
  workspace.sh(`projects=$(nx show projects --affected --with-target pipeline --sep ,)
nx run-many -t agent-workflow -p "$projects"
git add --all`);
  expect(workspace.status()).toEqual(['M  a/state']);
});
