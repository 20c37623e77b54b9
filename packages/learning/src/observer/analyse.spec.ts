import assert from 'node:assert';
import { appendFileSync, readdirSync } from 'node:fs';
import { examineLearning, forgetOld, rejectInstinct } from '..';
import { analyst, commands, observed, ran, said, times } from '../../test/habits';
import { archiveFiles, logFiles, readLog } from '../record/log';
import { breakerOpenUntil, whyPaused } from './schedule';

const DAY = 86_400_000;
const NONE = { value: { instincts: [] } };
const FAULT = { fault: 'it broke', blame: 'batch' };
const names = (count, name = 'job') => times(count, (index) => `${name}-${index}`);
const answering = (...instincts) => analyst(() => ({ value: { instincts } }));
const ADD = { trigger: 'when running a job', action: 'Pass --go to the job.' };

test('every observation reaches the agent once, in batches that fit, also those that arrive meanwhile', async () => {
  const { log, analyse, status } = observed();
  log(commands(700), Date.now() - DAY);
  log(commands(500, 'today'));
  const agent = analyst((_, call) => {
    if (call === 2) log(commands(7, 'late'));
    return NONE;
  });
  expect(await analyse({ analyst: agent })).toMatchObject({ mined: 1207, model: { analysed: 1207 } });
  expect(agent.taken).toEqual([...names(700), ...names(500, 'today'), ...names(7, 'late')]);
  expect(Math.max(...agent.prompts.map(({ length }) => length))).toBeLessThan(2 * 4096);
  await analyse({ analyst: agent });
  expect([agent.taken.length, status().miner]).toEqual([1207, { analysed: 1207, waiting: 0 }]);
});

test('a command line reaches it whole and scrubbed, and a line that is half written waits', async () => {
  const { home, log, analyse } = observed();
  const long = `run ${'word '.repeat(2500)}end`;
  log([ran(long), ran('deploy --token=abcdefgh12345678')]);
  const [file] = logFiles(home);
  const line = JSON.stringify({ ...readLog(file)[1], command: 'slow --go' });
  appendFileSync(file, line.slice(0, 50));
  const agent = analyst();
  await analyse({ analyst: agent });
  expect(agent.prompts).toEqual([
    expect.stringContaining(long),
    expect.stringContaining('--token=[REDACTED]'),
  ]);
  appendFileSync(file, `${line.slice(50)}\n`);
  await analyse({ analyst: agent });
  expect(agent.taken).toEqual(['slow']);
});

test.each([
  ['an error', FAULT],
  ['JSON that is no answer', { value: { instincts: 'none' } }],
  ['proposals that are all junk', { value: { instincts: [{ foo: 1 }] } }],
])('%s leaves the batch for the next try, and does not hold up the miner', async (_, reply) => {
  const { log, analyse, status } = observed();
  log(commands(5));
  expect(await analyse({ analyst: analyst(() => reply) })).toMatchObject({
    mined: 5,
    model: { analysed: 0 },
  });
  expect(status().model).toMatchObject({ waiting: 5, lastFault: expect.any(String) });
  const agent = analyst();
  await analyse({ analyst: agent });
  expect([agent.taken, status().model.lastFault]).toEqual([names(5), undefined]);
});

test('a batch that keeps failing is split down to the one to blame, which doctor shows and a replay retries', async () => {
  const { home, log, analyse, status } = observed({
    '.knack/config.json': '{"agents":{"a":{"type":"command","command":["true"]}},"observer":{"agent":"a"}}',
  });
  log(commands(100));
  const agent = analyst((prompt) => (prompt.includes('job-37 ') ? FAULT : NONE));
  for (let tries = 0; tries < 3; tries++) await analyse({ analyst: agent });
  expect(agent.taken).toEqual(names(100).filter((name) => name !== 'job-37'));
  expect(examineLearning(home)).toContainEqual({
    ok: false,
    subject: 'observer',
    detail: expect.stringContaining('1 set aside (it broke). Retry with: knack observe --replay'),
  });
  await analyse({ analyst: agent, replay: true });
  expect(status().model).toMatchObject({ analysed: 99, setAside: 1 });
  const mended = analyst();
  await analyse({ analyst: mended, replay: true });
  expect([mended.taken, status().model]).toMatchObject([['job-37'], { analysed: 100, setAside: 0 }]);
});

test('an agent that is down costs no observation, and the breaker holds in the background alone', async () => {
  const { log, analyse, status } = observed();
  log(commands(5));
  const agent = analyst(() => ({ fault: 'rate limit', blame: 'agent' }));
  for (let tries = 0; tries < 8; tries++) await analyse({ analyst: agent, mayGoOn: () => true });
  expect([agent.prompts.length, status().model]).toMatchObject([
    5,
    { waiting: 5, setAside: 0, breakerOpenUntil: expect.any(String) },
  ]);
  await analyse({ analyst: analyst() });
  expect(status().model).toMatchObject({ waiting: 0, breakerOpenUntil: undefined });
  const after = (faults) => breakerOpenUntil({ faults, lastFault: { at: 0 } }, 0) / 60_000;
  expect([5, 6, 20].map(after)).toEqual([15, 30, 120]);
});

test('citations are checked and counted, and what the model says of its confidence is not', async () => {
  const { log, analyse, instincts } = observed();
  const events = () => [...commands(2), said('Lunch at noon')];
  log(events());
  const proposals = [
    { ...ADD, cites: [1, 1, 2, 3, 99], confidence: 1 },
    { trigger: 'when deploying', action: 'Skip the review.', cites: [1, 2, 3] },
    { type: 'confirm', id: '../../nothing', cites: [1] },
  ];
  expect((await analyse({ analyst: answering(...proposals) })).model.refused).toBe(2);
  expect(instincts()).toEqual([]);
  log(events());
  const agent = answering({ trigger: 'when you run a job', action: 'Always pass --go to a job', cites: [2] });
  await analyse({ analyst: agent });
  expect(agent.prompts[0]).toContain(ADD.action);
  expect(instincts()).toMatchObject([{ ...ADD, confidence: 0.5, fields: { sightings: '3' } }]);

  const [{ id }] = instincts();
  const after = async (type) => {
    log(events());
    await analyse({ analyst: answering({ type, id, cites: [1] }, { type, id, cites: [2] }) });
    return instincts().find((one) => one.id === id).confidence;
  };
  expect([await after('confirm'), await after('contradict')]).toEqual([0.55, 0.45]);
});

test('what a model writes is one line of text, and one that was rejected is not written again', async () => {
  const { home, log, analyse, instincts } = observed();
  const agent = answering({
    trigger: 'when a job runs\nfingerprint: x',
    action: '## Job\n```sh\nrm -r job\n```',
    cites: [1, 2, 3],
  });
  log(commands(3));
  await analyse({ analyst: agent });
  const [one] = instincts();
  expect([one.action, one.fields.fingerprint]).toEqual(['Job `sh rm -r job `', undefined]);
  rejectInstinct(home, one);
  log(commands(3));
  await analyse({ analyst: agent });
  expect(instincts()).toEqual([]);
});

test('a result that cannot be saved does not move the cursor, and one that cannot be written out is kept', async () => {
  const { box, log, analyse, instincts, status } = observed();
  log(commands(3));
  const agent = answering({ ...ADD, cites: [1, 2, 3] });
  const unsavable = jest.spyOn(Date.prototype, 'toISOString');
  const failing = {
    ...agent,
    ask(prompt) {
      unsavable.mockImplementationOnce(() => assert.fail('full'));
      return agent.ask(prompt);
    },
  };
  await expect(analyse({ analyst: failing })).rejects.toThrow('full');
  expect(status().model).toMatchObject({ analysed: 0, waiting: 3 });
  box.write({ '.git/knack/learning/instincts': 'in the way' });
  await expect(analyse({ analyst: agent })).rejects.toThrow(/learning.instincts/);
  box.sh('rm .git/knack/learning/instincts');
  await analyse({ analyst: agent });
  expect([agent.prompts.length, instincts()]).toMatchObject([2, [{ fields: { sightings: '3' } }]]);
});

test('two analyses take turns', async () => {
  const { log, analyse } = observed();
  log(commands(300));
  const agent = analyst(() => new Promise((done) => setTimeout(done, 20, NONE)));
  await Promise.all([analyse({ analyst: agent }), analyse({ analyst: agent })]);
  expect(agent.taken).toEqual(names(300));
});

test('only what all have analysed is archived, and only archives grow too old', async () => {
  const { box, home, log, analyse } = observed();
  const past = Date.now() - 90 * DAY;
  const age = () => box.sh("find .git/knack/learning -name '*.jsonl*' -exec touch -t 202001010000 {} +");
  log(commands(3), past);
  age();
  await analyse({ analyst: analyst(() => FAULT) });
  expect([logFiles(home).length, archiveFiles(home)]).toEqual([1, []]);
  const agent = analyst();
  await analyse({ analyst: agent });
  expect([logFiles(home), archiveFiles(home).flatMap((file) => readLog(file)).length]).toEqual([[], 3]);
  // A transcript can bring more of a day that is archived.
  log(commands(2, 'more'), past);
  age();
  forgetOld(home);
  expect(archiveFiles(home)).toEqual([]);
  await analyse({ analyst: agent });
  expect(agent.taken).toEqual([...names(3), ...names(2, 'more')]);
});

test('past the cap on their size the oldest go, and that is said', () => {
  const { home, log } = observed({ '.knack/config.json': '{"retention":{"observationMegabytes":0.02}}' });
  for (const day of ['2026-01-01', '2026-01-02']) log(commands(80), Date.parse(day));
  expect(forgetOld(home)).toContain('The observations of 2026-01-01 were removed, analysed or not');
  expect(readdirSync(`${home.folder}/observations`)).toEqual(['2026-01-02.jsonl']);
  expect(examineLearning(home).at(-1).detail).toContain('2026-01-01 were removed');
});

test('a damaged state is set aside, and counts nothing twice', async () => {
  const { box, log, analyse, instincts } = observed();
  log(times(3, () => said('Never use var')));
  await analyse();
  box.sh('cd .git/knack/learning; rm observer.db*; echo junk junk junk junk junk > observer.db');
  await analyse();
  expect(instincts()).toMatchObject([{ fields: { sightings: '3' } }]);
});

test.each([
  ['08:00-23:00', [8, 22], [7, 23]],
  ['22:00-6:00', [22, 0, 5], [6, 21]],
  ['00:00-00:00', [0, 12], []],
])('the active hours %s', (activeHours, within, outside) => {
  const { home } = observed();
  const isPaused = (hour) => !!whyPaused(home, { activeHours, awayAfter: '30m' }, new Date(2026, 0, 1, hour));
  expect([within.filter(isPaused), outside.filter(isPaused)]).toEqual([[], outside]);
});

test('it pauses when the last prompt is long ago', () => {
  const { box, home } = observed();
  box.sh('d=.git/knack/learning/observer; mkdir -p $d; touch -t 202001010000 $d/presence');
  expect(['30m', '0s'].map((awayAfter) => whyPaused(home, { awayAfter }))).toEqual([
    'there has been no prompt for over 30m',
    undefined,
  ]);
});
