import { Sandbox } from '../../../../tools/testing/sandbox';

const FIRST = 'tasks:\n  - id: first\n    run: echo ran >> $OUT/marks\n';

describe('an invalid file exits 2 before anything runs, with its line, the cause and a way out', () => {
  test.each([
    ['  - id: b\n    run: x\n    timout: 5s', '6: unknown key "timout". Did you mean "timeout"?'],
    ['  - id: b\n    run: x\n    dependsOn: [first]', '6: unknown key "dependsOn". Did you mean "needs"?'],
    ['  - id: b\n    rnu: x', '5: unknown key "rnu". Did you mean "run"?'],
    ['verfy: []', '4: unknown key "verfy". Did you mean "verify"?'],
    [
      '  - id: b\n    run: x\n    needs: [frist]',
      '6: task "b" needs "frist", which does not exist. Did you mean "first"?',
    ],
    ['  - id: first\n    run: x', '4: two tasks have the id "first"'],
    ['    needs: [b]\n  - id: b\n    run: x', '4: tasks need each other in a cycle: first -> b -> first'],
    ['  - run: x', '4: "id" is missing'],
    ['  - id: b', '4: this entry does not say what to do'],
    ['  - id: b\n    run: x\n    nx: y', '6: "run" and "nx" are two kinds of task'],
    ['  - id: 7\n    run: x', '4: "id" must be text, not 7. Put it in quotes.'],
    ['    timeout: 30', '4: "timeout" is "30", but a duration needs a unit'],
    ['    retry: { tims: 2 }', '4: unknown key "tims". Did you mean "times"?'],
    [
      "    retry: '2'",
      '4: "retry" must be a number or a map of keys and values, not "2". Remove the quotes.',
    ],
    ['edits: no', '4: "edits" must be true or false, not "no"'],
    ['isolation: worktre', '4: "isolation" cannot be "worktre". Did you mean "worktree"?'],
    ['writes: [../../x]', '4: "../../x" reaches outside the working tree'],
    ['writes:\n  - **/*.ts', '5: "**/*.ts" names no anchor. A value that starts with "*" needs quotes'],
    ['  - id: b\n    run: echo a: b', '5: this is not valid YAML'],
    ['  - id: b\n\trun: x', '5: this is not valid YAML'],
    ['    run: again', '4: this is not valid YAML: Map keys must be unique'],
    [
      '  - id: b\n    run: echo ${{ inputs.nam }}\ninputs: { name: { default: x } }',
      '5: "inputs.nam" is not declared under "inputs". Did you mean "name"?',
    ],
    ['  - id: b\n    run: echo ${{ inputs.x', '5: "${{" is never closed'],
    [
      '  - id: b\n    needs: []\n    run: echo ${{ tasks.first.outputs.x }}',
      '6: task "first" may not have run by then',
    ],
    ["    if: env.A = 'x'", '4: "=" is not expected in this expression. Did you mean "=="?'],
    ['  - id: b\n    run: echo $(( ${{ env.A }} ))', '5: "${{ }}" inside $(( )) would be evaluated as code'],
    ['verify:\n  - run: test ${{ tasks.first.status }}', '5: "tasks.first.status" cannot be used here'],
    ['  - id: b\n    uses: ./none.ts', '5: ./none.ts does not exist'],
    ['  - id: b\n    workflow: ./flow.yaml', '5: a workflow cannot nest itself'],
    [
      '  - id: b\n    agent: Hello',
      '4: task "b" cannot run: it needs an agent, and none is named. Add one to .knack/config.json',
    ],
    ['  - id: b\n    command: test', '4: task "b" cannot run: .knack/config.json names no command "test"'],
  ])('%j', async (rest, message) => {
    const box = new Sandbox({ 'flow.yaml': `${FIRST}${rest}\n` });
    expect(await box.call('run', 'flow.yaml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`flow.yaml:${message}`),
    });
    expect([box.marks(), box.has('.knack')]).toEqual([[], false]);
  });

  const bomb = Array.from(
    { length: 12 },
    (_, n) => `k${n}: &k${n} [${n ? `*k${n - 1}, `.repeat(9) : ''}x]`,
  ).join('\n');

  test.each([
    [
      'flow.json',
      '{\n  "tasks": [\n    { "id": "a", "run": "x",\n      "neds": [] }\n  ]\n}',
      ':4: unknown key "neds"',
    ],
    [
      'flow.json',
      '{\n  "tasks": [\n    { "id": "a" "run": "x" }\n  ]\n}',
      ':3: this is not valid JSON: comma expected',
    ],
    ['flow.json', '{\n  "name": "a",\n  "name": "b"\n}', ':3: the key "name" appears twice'],
    [
      'flow.ts',
      "export default {\n  tasks: [\n    { id: 'a', run: 'x' },\n    { id: 'b',\n      run: 'x', neds: [] },\n  ],\n};",
      ':5: unknown key "neds"',
    ],
    ['flow.ts', "\n\nthrow new Error('broken');", ':3: it could not be loaded: broken'],
    ['flow.ts', '\nexport default { tasks: [ };', ':2: it could not be loaded'],
    ['flow.yaml', '', ':1: the file must be a map of keys and values, not empty'],
    [
      'flow.yaml',
      'name:\u00a0x\ntasks: []',
      ':1: this is not valid YAML: Implicit keys need to be on a single line. This line has a no-break space',
    ],
    ['flow.yaml', 'tasks: []', ':1: "tasks" must not be empty'],
    ['flow.yaml', bomb, ':1: its aliases are circular, or expand past'],
    ['flow.yaml', '#'.repeat(2e6), ' has 2000000 bytes, past the limit of 1 MB'],
    ['flow.yaml', Buffer.from('name: x\n# caf\xe9\n', 'latin1'), ':2: this is not UTF-8 text'],
    ['flow.yaml', Buffer.from('\ufeffname: x\n', 'utf16le'), ':1: this is not UTF-8 text'],
    ['flow.toml', '', ': a workflow file ends in .yaml, .yml, .json or .ts'],
  ])('%s, case %#', async (name, content, message) => {
    const { status, stderr } = await new Sandbox({ [name]: content }).call('run', name);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(name + message) });
  });

  test('a faulty configuration', async () => {
    const box = new Sandbox({
      'flow.yaml': FIRST,
      '.knack/config.json': '{\n  "agents": {\n    "a": { "type": "comand" }\n  }\n}',
    });
    expect(await box.call('run', 'flow.yaml')).toMatchObject({
      status: 2,
      stderr: '.knack/config.json:3: "type" cannot be "comand". Did you mean "command"?\n',
    });
  });

  test('with --json, stdout is still one value', async () => {
    expect(await new Sandbox().callJson('run', 'none.yaml')).toEqual({
      error: { message: 'none.yaml does not exist.' },
    });
  });
});

describe('the same workflow gives the same result', () => {
  const yaml =
    'env:\n  V: 1.10\ntasks:\n  - id: a\n    run: |\n      echo "é $V" > made\n      echo two >> made\n';
  const data = { env: { V: '1.10' }, tasks: [{ id: 'a', run: 'echo "é $V" > made; echo two >> made' }] };

  test.each([
    ['flow.yaml', yaml],
    ['flow.yml', `\ufeff---\n\n${yaml}\n\n`.replaceAll('\n', '\r\n')],
    ['flow.json', `\ufeff// note\r\n${JSON.stringify(data, null, '\t').replace(/\n}$/, ',\n}')}`],
    [
      'flow.ts',
      `import { defineWorkflow } from 'nx-knack/workflow';\nenum E { A }\nawait 0;\nexport default defineWorkflow(${JSON.stringify(data)});`,
    ],
  ])('as %s, case %#', async (name, content) => {
    const box = new Sandbox({ [name]: content });
    expect(await box.callJson('run', name)).toMatchObject({
      name: 'flow',
      status: 'succeeded',
      tasks: [{ id: 'a', status: 'succeeded' }],
    });
    expect(box.read('made')).toBe('é 1.10\ntwo\n');
  });
});

describe('inputs', () => {
  const inputs = { name: null, size: { default: 2 }, mode: { default: 'a', choices: ['a', 'b'] } };
  const workflow = {
    inputs,
    tasks: [{ id: 'a', if: 'inputs.size > 9', run: 'echo ${{ inputs.name }} ${{ inputs.mode }} > made' }],
  };

  test('are typed, and take their defaults', async () => {
    const box = new Sandbox();
    await box.call('run', box.workflow(workflow), '--input', 'name=a=b,c', '--input=size=10');
    expect(box.read('made')).toBe('a=b,c a\n');
  });

  test.each([
    [[], 'the input "name" has no default. Give it: --input name=...'],
    [['name=x', 'sise=1'], 'there is no input "sise". Did you mean "size"?'],
    [['name=x', 'size=big'], 'the input "size" must be a number, not "big"'],
    [['name=x', 'mode=c'], 'must be one of a, b'],
    [['name'], 'write it as name=value'],
  ])('%j is refused', async (given, message) => {
    const box = new Sandbox();
    const result = await box.call('run', box.workflow(workflow), ...given.flatMap((one) => ['--input', one]));
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
