import { Sandbox } from '../../../tools/testing/sandbox';
import { ask, check, describeContract } from '../test/contract';

const agent = (...command) => ({ type: 'command', command, env: { MODEL: 'small' } });

describeContract(
  'command',
  async (box, behaviour) => {
    box.write({ '../out/words': behaviour.text ?? behaviour.message ?? '' });
    const script = {
      answer: 'cat "$OUT/words"',
      edit: 'echo new > a.txt',
      fail: 'cat "$OUT/words" >&2; exit 1',
      hang: 'echo $$ > "$OUT/arrived"; sleep 600',
      cut: 'printf Half; kill -9 $$',
    }[behaviour.does];
    return {
      settings: script ? agent('sh', '-c', `cat >> "$OUT/prompts"; ${script}`) : agent('no-such-agent'),
      received: () => (box.has('../out/prompts') ? box.read('../out/prompts') : ''),
    };
  },
  { protocol: false },
);

test('a script is found from the workspace, and runs in the project with its environment', async () => {
  const box = new Sandbox({ 'app/a': '', 'tools/agent.sh': 'echo "$MODEL $PWD"' });
  expect((await ask(box, agent('sh', 'tools/agent.sh'))).text).toBe(`small ${box.path('app')}`);
  expect(await check(box, agent('sh', 'tools/agnet.sh'))).toMatchObject({ ok: false });
});

test('an agent need not read a long prompt', async () => {
  const box = new Sandbox({ 'app/a': '' });
  expect((await ask(box, agent('echo', 'done'), { prompt: 'x'.repeat(5e6) })).text).toBe('done');
});

test('an agent that exits with an error has failed, whatever it said', async () => {
  const { error } = await ask(new Sandbox({ 'app/a': '' }), agent('sh', '-c', 'echo Success; exit 4'));
  expect(error.message).toContain('exited with code 4');
});
