import { runWorkflow } from '#core';
import { Sandbox } from '../../../tools/testing/sandbox';
import { createAgent } from './index';

async function ask(box, command, prompt) {
  const agent = createAgent({ type: 'command', command, env: { MODEL: 'small' } }, box.root);
  const execute = async (context) => ({ outputs: { ...(await agent.ask({ prompt }, context)) } });
  return (await runWorkflow({ name: 'ask', tasks: [{ id: 'ask', execute }] }, { cwd: box.path('app') }))
    .tasks[0];
}

test('a script is found from the workspace, and runs in the project with its environment', async () => {
  const box = new Sandbox({ 'app/a': '', 'tools/agent.sh': 'echo "$MODEL $PWD"; cat' });
  expect((await ask(box, ['sh', 'tools/agent.sh'], '$(hi)')).outputs.text).toBe(
    `small ${box.path('app')}\n$(hi)`,
  );
});

test('an agent need not read a long prompt', async () => {
  expect((await ask(new Sandbox({ 'app/a': '' }), ['echo', 'done'], 'x'.repeat(5e6))).outputs.text).toBe(
    'done',
  );
});

test('an agent that exits with an error has failed, whatever it said', async () => {
  const { error } = await ask(new Sandbox({ 'app/a': '' }), ['sh', '-c', 'echo Success; exit 4'], '');
  expect(error.message).toContain('exited with code 4');
});
