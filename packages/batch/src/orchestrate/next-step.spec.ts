import { nextStep } from './next-step';

const project = (id, state, rest = {}) => ({
  ...{ id, state, stage: 0, buildsOn: [], isCached: true, owesChecks: false, isLastEditor: false },
  ...rest,
});
const lib = (state, rest) => project('lib', state, rest);
const app = (state, rest) => project('app', state, rest);
const onLib = { stage: 1, buildsOn: ['lib'] };
const owing = { owesChecks: true };

test.each([
  ['nothing to do', [], { type: 'done' }],
  [
    'cached projects are proposed together',
    [lib('new'), app('new')],
    { type: 'propose', ids: ['lib', 'app'] },
  ],
  [
    'proposals come before any edit',
    [lib('new', { isCached: false }), app('new')],
    { type: 'propose', ids: ['app'] },
  ],
  ['a refused hit is proposed again first', [lib('proposed'), app('new')], { type: 'propose', ids: ['app'] }],
  [
    'an uncached project works in its turn',
    [lib('new', { isCached: false }), app('proposed')],
    { type: 'work', id: 'lib' },
  ],
  ['patches go in in graph order', [lib('proposed'), app('proposed')], { type: 'apply', id: 'lib' }],
  [
    'checks wait for the other patches',
    [lib('standing', owing), app('proposed')],
    { type: 'apply', id: 'app' },
  ],
  [
    'checks run once all are in',
    [lib('standing', owing), app('standing', owing)],
    { type: 'check-together', ids: ['lib', 'app'] },
  ],
  ['all have passed', [lib('standing'), app('standing')], { type: 'done' }],
  ['a failure stops no other', [lib('failed'), app('proposed')], { type: 'apply', id: 'app' }],
  [
    'edits that did not stand are seen to first',
    [lib('new'), app('refused')],
    { type: 'recover', id: 'app' },
  ],
  ['a later stage waits', [lib('new'), app('new', onLib)], { type: 'propose', ids: ['lib'] }],
  [
    'nothing is built on unchecked edits',
    [lib('standing', owing), app('new', onLib)],
    { type: 'check-together', ids: ['lib'] },
  ],
  ['a later stage begins', [lib('standing'), app('new', onLib)], { type: 'propose', ids: ['app'] }],
  [
    'a project falls with what it builds on',
    [lib('failed'), app('new', onLib)],
    { type: 'fail-for-need', id: 'app', need: 'lib' },
  ],
  ['a project waits with what it builds on', [lib('waiting'), app('new', onLib)], { type: 'done' }],
  [
    'a failing check takes all edits out',
    [lib('standing'), app('standing', { suspicion: 'failing' })],
    { type: 'take-out' },
  ],
  [
    "a suspect's own edits go back first",
    [lib('proposed'), app('proposed', { suspicion: 'suspect' })],
    { type: 'apply', id: 'app' },
  ],
  [
    "a dependent's before its library's",
    [lib('proposed', { suspicion: 'suspect' }), app('proposed', { suspicion: 'suspect' })],
    { type: 'apply', id: 'app' },
  ],
  [
    'a suspect is tried alone',
    [lib('proposed'), app('standing', { suspicion: 'suspect' })],
    { type: 'try-suspect', id: 'app' },
  ],
  [
    'the others then go back',
    [lib('proposed'), app('standing', { suspicion: 'watched' })],
    { type: 'apply', id: 'lib' },
  ],
  [
    'a watched check runs after each',
    [lib('standing', { isLastEditor: true }), app('standing', { suspicion: 'watched' })],
    { type: 'check-watched', editor: 'lib', ids: ['app'] },
  ],
])('%s', (_, facts, step) => {
  expect(nextStep(facts)).toEqual(step);
});
