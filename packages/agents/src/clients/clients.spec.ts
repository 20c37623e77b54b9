import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { ask, describeContract } from '../../test/contract';

const TYPES = ['claude', 'codex', 'gemini', 'opencode'];

/** What the real program printed against a scripted model. `RECORD=1 npm run test:clients` makes these. */
const recorded = (type, name) =>
  readFileSync(join(__dirname, `../../test/recorded/${type}-${name}.jsonl`), 'utf8');

/** A stand-in that prints these events, and then does the rest. */
function standIn(box, type, events, rest = '') {
  box.write({
    '../out/events': events,
    '../out/client': `[ "$1" = --version ] && echo 1.2.3 && exit
printf '%s\\n' "$@" "$OPENCODE_PERMISSION" "$KNACK_RUN_ID" > "$OUT/args"; cat > "$OUT/prompt"; cat "$OUT/events"; ${rest}`,
  });
  return { type, command: ['sh', join(box.out, 'client')] };
}

for (const type of TYPES) {
  describeContract(type, async (box, behaviour) => {
    const edit = recorded(type, 'edit');
    const [events, rest] = {
      answer: [edit.replaceAll('"Mended."', JSON.stringify(behaviour.text))],
      edit: [`A notice\n${edit}`, 'echo new > a.txt'],
      fail: [recorded(type, 'error')],
      hang: ['', 'echo $$ > "$OUT/arrived"; sleep 600'],
      cut: [edit.slice(0, -40)],
      junk: ['Done!\n{"type":"result"}\n[]\nnull\n'],
      absent: [],
    }[behaviour.does];
    return {
      settings:
        events === undefined ? { type, command: ['no-such-client'] } : standIn(box, type, events, rest),
      received: () => (box.has('../out/prompt') ? box.read('../out/prompt') : ''),
    };
  });
}

async function asking(type, name, request = {}, { rest = '', left = {}, settings = {} } = {}) {
  const box = new Sandbox({ 'app/a.txt': '' });
  const outcome = await ask(
    box,
    { ...standIn(box, type, recorded(type, name), rest), ...settings },
    request,
    { left },
  );
  return { ...outcome, args: box.marks('args').join(' ') };
}

describe.each(TYPES)('%s', (type) => {
  test('has failed if a tool was refused, though it claims success', async () => {
    expect((await asking(type, 'refused')).error.message).toContain(`${type} was refused`);
  });

  test('has failed if it exits with an error, whatever it printed', async () => {
    const { error } = await asking(type, 'edit', {}, { rest: 'echo Out of luck >&2; exit 144' });
    expect([error.message, error.digest]).toEqual([
      `${type} ended with exit code 144`,
      expect.stringContaining('Out of luck'),
    ]);
  });

  test('counts each token once, and knows a cost only if it is told one', async () => {
    const { total, spent } = await asking(type, 'edit');
    expect([total('inputTokens'), total('outputTokens')]).toEqual([
      100 * total('turns'),
      10 * total('turns'),
    ]);
    expect(spent.some(({ usd }) => usd !== undefined)).toBe(type === 'claude');
    const priced = await asking(type, 'edit', {}, { settings: { price: { input: 0, output: 1e5 } } });
    expect(priced.total('usd')).toBeCloseTo(type === 'claude' ? total('usd') : total('turns'));
  });

  test('is ended when it would pass its budget', async () => {
    expect((await asking(type, 'edit', {}, { rest: 'sleep 600', left: { turns: 1 } })).error.message).toBe(
      'over budget',
    );
  });
});

test.each([
  [
    'claude',
    /--tools Read,Glob,Grep --permission-mode dontAsk/,
    /--tools Read,Glob,Grep,Edit,Write --permission-mode acceptEdits/,
  ],
  ['codex', /--sandbox read-only/, /--sandbox workspace-write/],
  ['gemini', /--approval-mode default/, /--approval-mode auto_edit/],
  ['opencode', /"edit":"deny","bash":\{"\*":"deny"\}/, /"edit":"allow","bash":\{"\*":"deny"\}/],
])('%s gets the least permission, and the id of our run', async (type, looking, editing) => {
  const commands = [{ name: 'checks', scripts: ['npm test'] }];
  expect((await asking(type, 'edit', { edits: false })).args).toMatch(looking);
  const { args } = await asking(type, 'edit', { commands });
  expect(args).toMatch(editing);
  expect(args).toMatch(/ \d{8}-\d{6}-\w+$/);
});

test('gemini has failed if it detects a loop, though it ends with success', async () => {
  const box = new Sandbox({ 'app/a.txt': '' });
  const warning = JSON.stringify({
    type: 'error',
    severity: 'warning',
    message: 'Loop detected, stopping execution',
  });
  const { error } = await ask(box, standIn(box, 'gemini', `${warning}\n${recorded('gemini', 'edit')}`), {});
  expect(error.message).toContain('Loop detected');
});
