import { Workspace } from '../src/rig/workspace';
import { MODEL, startServer } from './model-rig';

/** Small real faults, each with the assertion that shows it. */
const FAULTS = {
  sign: ['function add(a, b) {\n  return a - b;\n}\n\nmodule.exports = { add };\n', 'add(1, 2), 3'],
  typo: [
    "function greet(name) {\n  return 'Hello, ' + nmae;\n}\n\nmodule.exports = { greet };\n",
    "greet('Ada'), 'Hello, Ada'",
  ],
  syntax: ['function double(n) {\n  return (n * 2;\n}\n\nmodule.exports = { double };\n', 'double(4), 8'],
  bound: [
    'function last(items) {\n  return items[items.length];\n}\n\nmodule.exports = { last };\n',
    'last([1, 2, 3]), 3',
  ],
};

describe.each(['llama.cpp', 'ollama'] as const)(`${MODEL} on %s`, (kind) => {
  let server;
  beforeAll(async () => (server = await startServer(kind)));
  afterAll(() => server?.stop());

  function run(name, flow, files = {}) {
    const local = { ...server.settings, temperature: 0, seed: 1, maxOutputTokens: 400, retries: 0 };
    const workspace = new Workspace('bare', {
      'app/project.json': { name: 'app' },
      'app/agent-workflow.yaml': flow,
      '.knack/config.json': { agents: { local } },
      ...files,
    });
    workspace.nx('run', 'app:agent-workflow', '--agent=local');
    const view = workspace.json('show');
    const { turns = 0, tokens = 0, ms = 0 } = view.spent ?? {};
    process.stderr.write(
      `${kind}, ${name}: ${view.status}, ${turns} turns, ${tokens} tokens, ${Math.round(ms / 1000)} s\n`,
    );
    if (process.env.VERBOSE)
      process.stderr.write(workspace.knack('show').text + workspace.knack('logs').text);
    return { workspace, view };
  }

  // Whether the model can mend it is reported, and not asserted. What is asserted holds for any model.
  test.each(Object.entries(FAULTS))(
    'the fault "%s" is mended, or the tree is as it was',
    (name, [source, assertion]) => {
      const check = `const assert = require('node:assert');\nconst { ${assertion.split('(')[0]} } = require('./lib.js');\n\nassert.equal(${assertion});\n`;
      const flow = { tasks: [{ id: 'repair', fix: { run: 'node test.js' }, attempts: 2 }] };
      const { workspace, view } = run(name, flow, { 'app/lib.js': source, 'app/test.js': check });
      const mended = workspace.run('node', ['app/test.js']).status === 0;
      expect([view.status, workspace.status()]).toEqual(
        mended ? ['succeeded', [' M app/lib.js']] : ['rolled-back', []],
      );
      expect(view.spent.tokens).toBeGreaterThan(100);
    },
  );

  test('a structured answer fits a schema that the server could not take whole', () => {
    const colour = { type: 'string', maxLength: 5000, pattern: '^\\D+$' };
    const schema = {
      type: 'object',
      properties: { colour },
      required: ['colour'],
      additionalProperties: false,
    };
    const { view } = run('schema', {
      edits: false,
      tasks: [{ id: 'ask', agent: 'What colour is a ripe banana?', schema }],
    });
    expect([view.status, view.tasks[0].outputs.colour]).toEqual(['succeeded', expect.any(String)]);
  });

  test('a prompt that is too long is an error', () => {
    const { view } = run('overflow', { tasks: [{ id: 'ask', agent: 'one two three '.repeat(2000) }] });
    expect(view.error.message).toContain('The prompt does not fit');
  });
});
