import { runWorkflow } from '#core';
import { Suspension } from '#disk';
import { Sandbox } from '../../../tools/testing/sandbox';
import { createAgent } from '../src';
import { AgentError } from '../src/contract';

/** What the other side does. Each adapter's rig acts it out in that side's own protocol. */
export type Behaviour =
  | { does: 'answer'; text: string }
  /** Replaces the content of app/a.txt, "old\n", with "new\n". */
  | { does: 'edit' }
  | { does: 'fail'; message: string }
  /** Writes a line to $OUT/arrived, and never ends. */
  | { does: 'hang' }
  /** Breaks off in the middle of its answer. */
  | { does: 'cut' }
  /** Sends what is not its protocol, and claims success. */
  | { does: 'junk' }
  /** Is not installed, or not listening. */
  | { does: 'absent' };

export interface Rig {
  /**
   * Sets the other side up, and gives the agent's settings and the prompts that it has received.
   * `attend` is what that side does while the run is suspended; it gives what the resume is told.
   */
  (box: Sandbox, behaviour: Behaviour): Promise<{ settings; received(): string; attend?(prompt: string) }>;
}

/** Asks an agent in app/ of a sandbox, as a task of the real engine. */
export async function ask(box: Sandbox, settings, request = {}, { left = {}, signal = undefined } = {}) {
  const spent = [];
  const total = (key) => spent.reduce((sum, usage) => sum + (usage[key] ?? 0), 0);
  const meter = {
    left() {
      const used = {
        tokens: total('inputTokens') + total('outputTokens'),
        usd: total('usd'),
        turns: total('turns'),
      };
      return Object.fromEntries(Object.entries<number>(left).map(([key, limit]) => [key, limit - used[key]]));
    },
    admit() {
      if (Object.values<number>(meter.left()).some((value) => value <= 0)) throw new Error('over budget');
    },
    spend: (usage) => void spent.push(usage),
  };
  const outcome = { text: undefined, error: undefined, spent, total };
  await inTask(box, signal, async (context) => {
    const agent = createAgent(settings, { workspace: box.root });
    await agent.ask({ prompt: 'Do it.', edits: true, meter, ...request }, context).then(
      ({ text }) => (outcome.text = text),
      (error) => (outcome.error = error),
    );
  });
  return outcome;
}

export async function check(box: Sandbox, settings) {
  let health;
  await inTask(box, undefined, async (context) => {
    health = await createAgent(settings, { workspace: box.root }).check(context);
  });
  return health;
}

function inTask(box: Sandbox, signal, execute) {
  return runWorkflow(
    { name: 'ask', tasks: [{ id: 'ask', execute }] },
    { cwd: box.path('app'), env: box.env, signal },
  );
}

/**
 * What every adapter must do. An agent with no protocol can send no junk, and one with no connection has none that
 * could fail, hang, break or be absent.
 */
export function describeContract(name: string, rig: Rig, { protocol = true, connection = true } = {}): void {
  async function setUp(behaviour: Behaviour) {
    const box = Sandbox.repository({ 'app/a.txt': 'old\n' });
    const { settings, received, attend } = await rig(box, behaviour);
    async function askAndResume(request) {
      const first = await ask(box, settings, request);
      if (!(first.error instanceof Suspension)) return first;
      return ask(box, settings, { ...request, done: attend(first.error.message) });
    }
    return { box, settings, received, askAndResume };
  }

  describe(`the ${name} agent`, () => {
    test('gets the prompt as text, gives the answer as it was, and counts its turn', async () => {
      const text = 'Two lines,\n"quoted" and naïve ✓';
      const { box, received, askAndResume } = await setUp({ does: 'answer', text });
      const outcome = await askAndResume({ prompt: '--help $(touch pwned) `touch pwned`' });
      expect(outcome).toMatchObject({ text, error: undefined });
      expect(received()).toContain('--help $(touch pwned) `touch pwned`');
      expect(outcome.total('turns')).toBeGreaterThanOrEqual(1);
      expect(box.sh('git status --porcelain')).toBe('');
    });

    test('makes its edit in the project', async () => {
      const { box, askAndResume } = await setUp({ does: 'edit' });
      const { error } = await askAndResume({ files: [box.path('app/a.txt')] });
      expect(error).toBeUndefined();
      expect(box.read('app/a.txt')).toBe('new\n');
      expect(box.sh('git status --porcelain')).toBe(' M app/a.txt\n');
    });

    test('asks nothing once the budget is used up', async () => {
      const { box, settings, received } = await setUp({ does: 'answer', text: 'Done.' });
      const { error, spent } = await ask(box, settings, {}, { left: { turns: 0 } });
      expect([error.message, spent]).toEqual(['over budget', []]);
      expect(received()).not.toContain('Do it.');
    });

    test('is checked without being asked', async () => {
      const { box, settings, received } = await setUp({ does: 'edit' });
      expect(await check(box, settings)).toMatchObject({ ok: true });
      expect([received(), box.read('app/a.txt')]).toEqual(['', 'old\n']);
    });

    if (!connection) return;

    test('fails with the words of the other side', async () => {
      const { box, settings } = await setUp({ does: 'fail', message: 'the model is on strike' });
      const { error } = await ask(box, settings);
      expect(error).toBeInstanceOf(AgentError);
      expect(`${error.message} ${error.digest}`).toContain('the model is on strike');
    });

    test('stops when it is told to', async () => {
      const { box, settings } = await setUp({ does: 'hang' });
      const controller = new AbortController();
      const asking = ask(box, settings, {}, { signal: controller.signal });
      await box.marked('arrived');
      controller.abort(new Error('time is up'));
      expect(await asking).toMatchObject({ text: undefined, error: expect.anything() });
    });

    test.each(protocol ? ['cut', 'junk'] : ['cut'])('takes no %s for an answer', async (does) => {
      const { box, settings } = await setUp({ does } as Behaviour);
      const { text, error } = await ask(box, settings);
      expect(text).toBeUndefined();
      expect(error).toBeInstanceOf(AgentError);
    });

    test('says that it is absent, and that asking again will not help', async () => {
      const { box, settings } = await setUp({ does: 'absent' });
      expect((await ask(box, settings)).error.details).toMatchObject({ permanent: true });
      expect(await check(box, settings)).toEqual({ ok: false, detail: expect.stringMatching(/\w/) });
    });
  });
}
