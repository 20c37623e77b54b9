import { readFileSync } from 'node:fs';
import { withAgents } from '../../../tools/testing/agents';
import { writeHealWorkflow } from './heal';

function readBudget(request = {}) {
  const server = { type: 'openai-compatible', baseUrl: 'http://127.0.0.1:1/v1', model: 'small' };
  const box = withAgents({ server }, { 'nx.json': {} });
  return JSON.parse(readFileSync(writeHealWorkflow({ cwd: box.root, ...request }).file, 'utf8')).budget;
}

test('a heal has a limit in dollars for a server with no price, which may tell its cost itself', () => {
  expect(readBudget()).toEqual({ usd: 5, turns: 200, time: '30m' });
});

test("a limit of the user's replaces the default", () => {
  expect(readBudget({ budget: { usd: 20 } }).usd).toBe(20);
});
