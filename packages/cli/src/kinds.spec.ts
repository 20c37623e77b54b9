import { Sandbox } from '../../../tools/testing/sandbox';

const statuses = ({ tasks }) => Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
const AGENT = `const prompt = fs.readFileSync(0, 'utf8'); fs.appendFileSync(process.env.OUT + '/marks', process.argv[2] + ': ' + prompt + '\\n');
  if (prompt.includes('edit')) fs.writeFileSync('by-agent', process.cwd()); console.log('An answer.'); process.exitCode = +prompt.includes('fail');`;
const WITH_AGENTS = {
  'tools/agent.cjs': `const fs = require('fs'); ${AGENT}`,
  'app/file': '',
  '.knack/config.json': JSON.stringify({
    agents: Object.fromEntries(
      ['one', 'two'].map((name) => [name, { type: 'command', command: ['node', 'tools/agent.cjs', name] }]),
    ),
    defaultAgent: 'one',
  }),
};

describe('run', () => {
  test('passes outputs on, and conditions read them', () => {
    const box = new Sandbox();
    const tasks = [
      { id: 'a', run: 'echo size=3 >> $KNACK_OUTPUT; echo printed' },
      {
        id: 'b',
        run: `echo '{"list": {"first": "x"}}' > $KNACK_OUTPUT; echo kept > $KNACK_ARTIFACTS/report.txt`,
      },
      {
        id: 'skipped',
        if: "tasks.a.outputs.size == 4 || contains(tasks.a.outputs.stdout, 'no')",
        run: false,
      },
      {
        id: 'c',
        run: 'echo ${{ tasks.a.outputs.stdout }} ${{ tasks.b.outputs.list.first }} ${{ tasks.skipped.status }} $E > made',
        env: { E: '${{ tasks.a.outputs.size }}' },
      },
    ];
    expect(box.json('run', box.workflow({ tasks })).tasks[1].artifacts).toEqual([
      expect.stringMatching(/report\.txt$/),
    ]);
    expect(box.read('made')).toBe('printed x skipped 3\n');
  });

  test('does not run with a value that is missing', () => {
    const box = new Sandbox({ 'build/a': '' });
    const tasks = [
      { id: 'a', run: true },
      { id: 'b', run: 'rm -r build/${{ tasks.a.outputs.name }}' },
    ];
    expect(box.json('run', box.workflow({ tasks })).error.message).toContain(
      'tasks.a.outputs.name has no value',
    );
  });

  test('is undone with its own outputs, even when the workflow file has gone', () => {
    const box = new Sandbox();
    box.knack(
      'run',
      box.workflow({
        tasks: [
          {
            id: 'a',
            run: 'echo slot=7 > $KNACK_OUTPUT',
            undo: 'echo free ${{ tasks.a.outputs.slot }} >> $OUT/marks',
          },
        ],
      }),
    );
    box.sh('rm ../flow.yaml');
    expect(box.knack('rollback').status).toBe(0);
    expect(box.marks()).toEqual(['free 7']);
  });

  test('retries, and takes the exit codes it is told to expect', () => {
    const box = new Sandbox();
    const run = 'echo try >> $OUT/marks; exit $(wc -l < $OUT/marks)';
    const result = box.json(
      'run',
      box.workflow({ tasks: [{ id: 'a', run, exitCodes: [0, 3], retry: { times: 5, delay: '1ms' } }] }),
    );
    expect(result.tasks[0]).toMatchObject({ status: 'succeeded', attempts: 3, outputs: { exitCode: 3 } });
  });

  test.each([
    ['no-such-tool --fix', true],
    ['A=1 ./no/such/script.sh', true],
    ['false', false],
    ['exit 127', false],
    ["sh -c 'no-such-tool'", false],
    ['echo ran && no-such-tool', false],
  ])('falls back from `%s`: %s', (run, fallsBack) => {
    const box = new Sandbox();
    const { status } = box.knack(
      'run',
      box.workflow({ tasks: [{ id: 'a', run, fallback: ['also-missing', 'echo second >> $OUT/marks'] }] }),
    );
    expect([status, box.marks()]).toEqual(fallsBack ? [0, ['second']] : [1, []]);
  });

  test('recovers by cause, once', () => {
    const box = new Sandbox();
    const recover = [
      { when: 'other cause', run: 'echo wrong >> $OUT/marks' },
      { when: '^stale lock', run: 'echo cure >> $OUT/marks' },
    ];
    box.knack(
      'run',
      box.workflow({ tasks: [{ id: 'a', run: 'echo try >> $OUT/marks; echo stale lock; false', recover }] }),
    );
    expect(box.marks()).toEqual(['try', 'cure', 'try']);
  });
});

describe('nx', () => {
  test.each([
    [' NX   Daemon process terminated and closed the connection', ['run test', 'reset', 'run test']],
    [' NX   DB transaction error: database disk image is malformed', ['run test', 'reset', 'run test']],
    ['FAIL a.spec.ts: expected "Daemon process terminated and closed the connection"', ['run test']],
  ])('after "%s" runs %j', (complaint, calls) => {
    const box = new Sandbox({
      'node_modules/nx/package.json': '{ "bin": { "nx": "nx.js" } }',
      'node_modules/nx/nx.js': `require('fs').appendFileSync(process.env.OUT + '/marks', process.argv.slice(2).join(' ') + '\\n'); console.log(${JSON.stringify(complaint)}); process.exitCode = 1;`,
    });
    expect(box.knack('run', box.workflow({ tasks: [{ id: 'a', nx: 'test' }] })).status).toBe(1);
    expect(box.marks()).toEqual(calls);
  });
});

test('a named command depends on the kind of project', () => {
  const kind = (file, tool) => ({ files: [file], run: { test: `echo ${tool} >> $OUT/marks` } });
  const commands = { typescript: kind('tsconfig.json', 'jest'), python: kind('pyproject.toml', 'pytest') };
  const box = Sandbox.repository({
    '.knack/config.json': JSON.stringify({ commands }),
    'web/tsconfig.json': '',
    'api/pyproject.toml': '',
  });
  const file = box.workflow({ tasks: [{ id: 'a', run: true }], verify: [{ command: 'test' }] });
  for (const cwd of ['api', 'web']) box.knackIn(cwd, 'run', file);
  expect(box.marks()).toEqual(['pytest', 'jest']);
});

describe('uses', () => {
  const files = {
    'tasks/word.ts': "export const word: string = 'hello';",
    'tasks/greet.ts': `
      import { writeFileSync } from 'node:fs';
      import { defineTask, z } from 'nx-knack/workflow';
      import { word } from './word.js';
      export default defineTask({
        options: z.strictObject({ times: z.number(), file: z.string().default('made') }),
        async execute({ cwd, options }) {
          console.log('noise');
          writeFileSync(cwd + '/' + options.file, word.repeat(options.times));
          return { outputs: { length: word.length }, rollbackData: { slot: 7 } };
        },
        async rollback({ run, options }, { rollbackData }) {
          await run(\`echo undo \${options.times} \${rollbackData?.slot} >> $OUT/marks\`);
        },
      });`,
  };
  const flow = (options) =>
    `inputs: { n: { default: 2 } }\ntasks:\n  - id: a\n    uses: ./tasks/greet.ts\n    with:\n      ${options}\n`;

  test('runs TypeScript with typed options, and a later process can roll it back', () => {
    const box = new Sandbox({ ...files, 'flow.yaml': flow('times: ${{ inputs.n }}') });
    expect(box.json('run', 'flow.yaml').tasks[0].outputs).toEqual({ length: 5 });
    expect(box.read('made')).toBe('hellohello');
    expect(box.knack('rollback').status).toBe(0);
    expect([box.marks(), box.has('made')]).toEqual([['undo 2 7'], false]);
  });

  test.each([
    ['times: many', 'flow.yaml:6: "times" must be a number, not "many"'],
    ['time: 2', 'flow.yaml:6: unknown key "time". Did you mean "times"?'],
  ])('refuses the option `%s`', (options, message) => {
    const box = new Sandbox({ ...files, 'flow.yaml': flow(options) });
    expect(box.knack('run', 'flow.yaml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe('agent', () => {
  test('gets its prompt on stdin, scrubbed, starts in the current folder, and its answer is an output', () => {
    const box = Sandbox.repository(WITH_AGENTS);
    box.env.API_KEY = ['not', 'for', 'models', '123'].join('-');
    const tasks = [
      { id: 'a', agent: 'Please edit $(x) with ${{ env.API_KEY }}' },
      { id: 'b', run: 'echo ${{ tasks.a.outputs.answer }} > said' },
    ];
    expect(box.knackIn('app', 'run', box.workflow({ tasks })).status).toBe(0);
    expect(box.marks()).toEqual([expect.stringMatching(/^one: Please edit \$\(x\) with \S+$/)]);
    expect(box.marks()[0]).not.toContain(box.env.API_KEY);
    expect([box.read('app/by-agent'), box.read('app/said')]).toEqual([box.path('app'), 'An answer.\n']);
  });

  test('is chosen by --agent, and loses its edits if it fails', () => {
    const box = Sandbox.repository(WITH_AGENTS);
    const file = box.workflow({ tasks: [{ id: 'a', agent: 'edit, then fail', using: 'one' }] });
    expect(box.json('run', file, '--agent=two').status).toBe('rolled-back');
    expect([box.marks(), box.has('by-agent')]).toEqual([['two: edit, then fail'], false]);
    expect(box.knack('run', file, '--agent=twoo')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean "two"?'),
    });
  });

  test('is not called while a check is failing already, unless the check allows that', () => {
    const box = Sandbox.repository(WITH_AGENTS);
    const flow = (check) =>
      box.workflow({ tasks: [{ id: 'a', agent: 'edit' }], verify: [{ run: 'test -e by-agent', ...check }] });
    expect(box.json('run', flow()).error.message).toContain(
      'was already failing before the run, so no agent was called',
    );
    expect(box.marks()).toEqual([]);
    expect(box.json('run', flow({ before: 'any' })).status).toBe('succeeded');
  });
});

describe('verify', () => {
  test.each([
    ['test ! -e made', 'fails with these edits, and passed before the run'],
    ['touch litter; false', 'was already failing before the run'],
  ])('`%s` %s', (run, message) => {
    const box = Sandbox.repository();
    const result = box.json(
      'run',
      box.workflow({ tasks: [{ id: 'a', run: 'touch made' }], verify: [{ run }] }),
    );
    expect(result).toMatchObject({
      status: 'rolled-back',
      error: { message: expect.stringContaining(message) },
      checks: [{ status: 'failed' }],
    });
    expect(box.sh('git status --porcelain')).toBe('');
  });

  test('a read-only workflow fails if it edits, but may fill a cache that ignores itself', () => {
    const box = Sandbox.repository();
    const flow = (run) => box.json('run', box.workflow({ edits: false, tasks: [{ id: 'a', run }] }));
    expect(flow('echo x > README.md').error.message).toContain(
      '"edits: false", but its tasks changed README.md',
    );
    expect(box.read('README.md')).toBe('hello\n');
    expect(
      flow('mkdir .pytest_cache; echo "*" > .pytest_cache/.gitignore; touch .pytest_cache/v').status,
    ).toBe('succeeded');
  });
});

describe('workflow', () => {
  const inner = {
    inputs: { name: null },
    tasks: [
      {
        id: 'a',
        run: 'echo hi ${{ inputs.name }} | tee made',
        undo: 'echo undo ${{ inputs.name }} >> $OUT/marks',
      },
    ],
    verify: [{ run: 'test -e made' }],
    outputs: { said: '${{ tasks.a.outputs.stdout }}' },
  };
  const run = (box, ...tasks) => {
    box.workflow(inner, 'inner.yaml');
    return box.json('run', box.workflow({ tasks: [{ id: 'a', run: 'echo you' }, ...tasks] }));
  };
  const nested = { id: 'in', workflow: 'inner.yaml', with: { name: '${{ tasks.a.outputs.stdout }}' } };

  test('takes inputs, gives outputs, and is undone with the rest', () => {
    const box = new Sandbox();
    const result = run(box, nested, {
      id: 'b',
      run: 'echo ${{ tasks.in.outputs.said }} >> $OUT/marks; false',
    });
    expect(statuses(result)).toEqual({
      a: 'succeeded',
      'in/a': 'succeeded',
      'in/verify-1': 'succeeded',
      in: 'succeeded',
      b: 'failed',
    });
    expect([box.marks(), box.has('made')]).toEqual([['hi you', 'undo you'], false]);
  });

  test('is skipped whole by its condition', () => {
    expect(
      Object.values(statuses(run(new Sandbox(), { ...nested, if: "tasks.a.status == 'skipped'" }))),
    ).toEqual(['succeeded', 'skipped', 'skipped', 'skipped']);
  });

  test('keeps to its time-out', () => {
    const box = new Sandbox();
    box.workflow({ tasks: [{ id: 'a', run: 'sleep 50' }] }, 'slow.yaml');
    expect(run(box, { id: 'in', workflow: 'slow.yaml', timeout: '100ms' }).error.message).toContain(
      'task "in/a" failed: timed out',
    );
  });
});
