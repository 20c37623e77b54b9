import { startState } from '../state/state';
import { nextStep } from './next-step';

const FREE = [
  'earlier-run',
  'install',
  'refactorings',
  'generators',
  'typescript',
  'fixers',
  'rules',
  'known-fixes',
  'drafted-refactorings',
  'drafts',
];
const LIMITS = { agents: [{ name: 'cheap' }], attempts: 3, patience: 2 };
const TWO_AGENTS = { agents: [{ name: 'cheap' }, { name: 'strong' }] };
const BUDGET = { type: 'over-budget', message: 'used up' };

const typeError = (id) => ({ id, file: 'a.ts', category: 'typecheck' });
const failedTest = (id) => ({ id, test: id, category: 'test' });
const STALE = { ...failedTest('prints'), message: 'expect(received).toMatchSnapshot()' };
const tree = (errors, more = {}) => ({
  results: [{ status: errors.length > 0 ? 'failed' : 'passed', errors }],
  isComplete: true,
  ...more,
});
const screened = (errors) => tree(errors, { isComplete: false });
const edited = (checked, mended, caused = []) => ({ checked, edit: { mended }, caused, unread: [] });
const drafted = (checked, mended) => ({ ...edited(checked, mended), unread: [{ status: 'due' }] });
const [A, B] = [typeError('a'), typeError('b')];

/** By default one type error is left, and nothing that is free has helped. */
function stateOf({ start = tree([A]), later = [], turn = {}, ...more }) {
  const state = startState(start);
  return {
    ...state,
    spent: FREE,
    stages: [...state.stages, ...later],
    turn: { ...state.turn, ...turn },
    ...more,
  };
}

const giveUp = (type) => ({ type: 'give-up', reason: { type } });
const trade = {
  start: tree([failedTest('adds')]),
  later: [edited(tree([failedTest('sums')]), [failedTest('adds')], [failedTest('sums')])],
  chance: { confirmed: ['sums'], flaky: [] },
};

test.each([
  ['all the checks pass', { start: tree([]) }, {}, { type: 'succeed' }],
  [
    'they pass, and nobody has looked for swapped arguments',
    { start: tree([]), spent: [] },
    {},
    { type: 'propose', proposer: 'refactorings' },
  ],
  ['only a screen has passed', { later: [edited(screened([]), [A])] }, {}, { type: 'check-all' }],
  [
    'a proposer needs a full round',
    { later: [edited(screened([B]), [A])], needsFullRound: true },
    {},
    { type: 'check-all' },
  ],
  [
    'they pass with an edit that mended nothing',
    { later: [edited(tree([A]), []), edited(tree([]), [A])] },
    {},
    { type: 'propose', proposer: 'tidy' },
  ],
  ['they pass with drafts', { later: [drafted(tree([]), [A])] }, {}, { type: 'ask' }],
  [
    'nobody can read the drafts',
    { later: [drafted(tree([]), [A])] },
    { agents: [] },
    { type: 'offer-drafts' },
  ],
  [
    'the budget is used up before a reading',
    { later: [drafted(tree([]), [A])], halt: BUDGET },
    {},
    { type: 'offer-drafts' },
  ],
  [
    'one agent has declined the drafts',
    { later: [drafted(tree([]), [A])], turn: { hasDeclinedDrafts: true } },
    TWO_AGENTS,
    { type: 'change-agent' },
  ],
  ['a test has failed once', { start: tree([failedTest('adds')]) }, {}, { type: 'rule-out-chance' }],
  [
    'a test has failed once, and a refactoring may be why',
    { start: tree([failedTest('adds')]), spent: [] },
    {},
    { type: 'propose', proposer: 'refactorings' },
  ],
  [
    "a test has failed once beside one that a library's change explains",
    { start: tree([failedTest('adds'), { ...failedTest('sums'), cause: '`sum` was removed' }]) },
    {},
    { type: 'ask' },
  ],
  [
    'a test has failed once beside a type error',
    { start: { isComplete: true, results: [...tree([A]).results, ...tree([failedTest('adds')]).results] } },
    {},
    { type: 'ask' },
  ],
  ['only a snapshot is stale', { start: tree([STALE]) }, {}, { type: 'propose', proposer: 'snapshots' }],
  [
    'a snapshot is stale beside another error',
    { start: { isComplete: true, results: [...tree([A]).results, ...tree([STALE]).results] } },
    {},
    { type: 'ask' },
  ],
  [
    'a snapshot is stale, and nobody can mend the other error',
    { start: { isComplete: true, results: [...tree([A]).results, ...tree([STALE]).results] } },
    { agents: [] },
    { type: 'propose', proposer: 'snapshots' },
  ],
  [
    'they pass with a doubtful edit',
    { later: [{ ...edited(tree([]), [A]), edit: { mended: [A], doubts: [{}] } }] },
    {},
    giveUp('doubtful'),
  ],
  ['nothing has been tried', { spent: [] }, {}, { type: 'propose', proposer: 'earlier-run' }],
  ['the fixers have nothing more', { spent: FREE.slice(0, 6) }, {}, { type: 'propose', proposer: 'rules' }],
  ['nothing that is free helps', {}, {}, { type: 'ask' }],
  ['a person has answered', { waitedAt: {}, spent: [] }, {}, { type: 'ask' }],
  ['there is no agent', {}, { agents: [] }, giveUp('no-agent')],
  ['the attempts are used up', { turn: { calls: 3 } }, {}, giveUp('out-of-attempts')],
  ['calls gain nothing', { turn: { idleCalls: 2 } }, {}, giveUp('no-gain')],
  ['an earlier state has come back', { turn: { ended: 'going-in-circles' } }, {}, giveUp('going-in-circles')],
  ['the agent has declined all that is left', { turn: { declined: ['a'] } }, {}, giveUp('declined')],
  ['the agent has declined a part', { start: tree([A, B]), turn: { declined: ['a'] } }, {}, { type: 'ask' }],
  [
    'a task is only blocked',
    { start: { isComplete: true, results: [{ status: 'blocked', errors: [] }] } },
    TWO_AGENTS,
    giveUp('no-error'),
  ],
  ['one agent is done and another waits', { turn: { calls: 3 } }, TWO_AGENTS, { type: 'change-agent' }],
  [
    'the next agent would get an idle edit',
    { later: [edited(tree([A]), [])], turn: { calls: 3 } },
    TWO_AGENTS,
    { type: 'go-back', stage: 0 },
  ],
  ['the budget is used up', { halt: BUDGET }, TWO_AGENTS, giveUp('over-budget')],
  [
    'the budget is used up, and a rule may still help',
    { halt: BUDGET, spent: FREE.slice(0, 5) },
    {},
    { type: 'propose' },
  ],
  [
    'it must stop after a screen',
    { later: [edited(screened([B]), [A])], halt: BUDGET },
    {},
    { type: 'check-all' },
  ],
  [
    'it must stop after an edit that did more harm than good',
    { later: [edited(tree([B]), [A]), edited(tree([A, A]), [B], [A, A])], turn: { calls: 3 } },
    {},
    { type: 'go-back', stage: 1 },
  ],
  ['an edit has traded one test for another', trade, {}, { type: 'ask' }],
  [
    'the call after a trade has gained nothing',
    { ...trade, turn: { idleCalls: 1 } },
    {},
    { type: 'go-back', stage: 0 },
  ],
  [
    'the checks pass, as one was weakened',
    { start: tree([]), halt: { type: 'weakened' } },
    {},
    giveUp('weakened'),
  ],
])('when %s', (_, given, limits, expected) => {
  expect(nextStep(stateOf(given), { ...LIMITS, ...limits })).toMatchObject(expected);
});
