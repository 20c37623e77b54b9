// Turns a trial into a row of the table. ../README.md defines the columns.
import { holdsPlace } from './inspect.mjs';

export function judgeTrial({ hasPassed, checks, calls, blocks, errors }) {
  const sites = blocks.filter(({ isSite }) => isSite);
  // This includes a block that is no site, and so needed no edit.
  const wrongBlocks = blocks.filter((block) => isWrong(block, errors));
  const outcomes = sites
    .filter((site) => !wrongBlocks.includes(site))
    .map((site) => findOutcome(site, calls));
  const count = (wanted) => outcomes.filter((outcome) => outcome === wanted).length;
  const row = {
    sites: sites.length,
    free: count('free'),
    rules: count('rules'),
    agent: count('agent'),
    WRONG: wrongBlocks.length,
    left: count('left'),
    calls: calls.length,
    checks,
    bytes: calls.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0),
    green: Number(hasPassed && errors.length === 0),
    draftsWrong: sites.filter(({ id }) => calls.some(({ states }) => states[id] === 'other')).length,
  };
  return { row, wrongBlocks };
}

function isWrong(block, errors) {
  return block.state === 'other' && !block.isSupport && !errors.some((place) => holdsPlace(block, place));
}

function findOutcome({ id, state }, calls) {
  if (state !== 'right') return 'left';
  const lastOpenCall = calls.findLast(({ states }) => states[id] !== 'right');
  if (!lastOpenCall) return 'free';
  return lastOpenCall.wrote.includes(id) ? 'agent' : 'rules';
}
