import { readProjectState } from './project-state';

const run = (step, status, { proposes = false, error = undefined, ...origin } = {}) => ({
  state: {
    header: { runId: 'r', guard: { proposes }, origin: { step, ...origin } },
    end: status && { status },
    error,
  },
});
const error = { message: 'a check fails' };
const source = { run: 'r' };

test.each([
  ['no run', {}, 'new'],
  ['a fault of its own', { note: { error } }, 'failed'],
  ['up to date', { note: { upToDate: true } }, 'standing'],
  ['a cache hit', { offered: { source } }, 'proposed'],
  ['work that only proposed', { runs: [run('work', 'succeeded', { proposes: true })] }, 'proposed'],
  [
    'read-only work in a copy',
    { runs: [run('work', 'succeeded', { proposes: true })], isReadOnly: true },
    'standing',
  ],
  ['work in place', { runs: [run('work', 'succeeded')] }, 'standing'],
  ['work that failed', { runs: [run('work', 'rolled-back', { error })] }, 'failed'],
  ['work that died', { runs: [run('work', undefined)] }, 'failed'],
  ['work that was taken out', { runs: [run('work', 'rolled-back')] }, 'proposed'],
  ['edits that wait', { runs: [run('apply', 'waiting')] }, 'waiting'],
  ['edits that were taken out', { runs: [run('apply', 'rolled-back', { source })] }, 'proposed'],
  ['edits that failed', { runs: [run('apply', 'rolled-back', { error })] }, 'refused'],
  ['and were given up', { runs: [run('apply', 'rolled-back', { error })], sequel: 'give-up' }, 'failed'],
  ['or are to be made again', { runs: [run('apply', 'rolled-back', { error })], sequel: 'redo' }, 'new'],
  ['edits that a person turned down', { runs: [run('apply', 'rolled-back', { approve: true })] }, 'refused'],
])('%s', (_, record, name) => {
  expect(readProjectState({ runs: [], isCached: true, isReadOnly: false, ...record }).name).toBe(name);
});
