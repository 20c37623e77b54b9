import { scripted, withAgents } from '../../../tools/testing/agents';
import { openReport } from '../../../tools/testing/browser';
import { filesOf, fix, MEND_LISTED } from '../../../tools/testing/old-method';
import { Sandbox } from '../../../tools/testing/sandbox';

const readDetail = (page) => page.locator('.detail').innerText();
const listBadges = (page) => page.locator('tbody .badge').allInnerTexts();
const listOverflowing = (page) =>
  page.evaluate(`[...document.querySelectorAll('body *')]
    .filter((node) => node.getBoundingClientRect().right > innerWidth || (node.clientWidth > 0 && node.scrollWidth > node.clientWidth + 1))
    .map((node) => node.tagName + '.' + node.className)`);

test('a heal by an agent and its rule', async () => {
  const answer = `${MEND_LISTED}; echo 'Mind <b>this</b>: ${'long'.repeat(60)}'`;
  const box = withAgents(scripted('a', answer, 'true'), filesOf(24));
  await fix(box);
  const { page, troubles } = await openReport(box);

  expect(await readDetail(page)).toMatch(/Mind <b>this<\/b>[^]*2 edits written, 22 drafted and read/);
  const makers = await page.locator('.hunk > p').allTextContents();
  expect(makers.filter((text) => text === 'Line 1, by a, attempt 1 (written)')).toHaveLength(2);
  expect(
    makers.filter((text) => text === 'Line 1, by the rule substr ==> slice (drafted and read)'),
  ).toHaveLength(22);

  await page.getByRole('button', { name: 'By rule' }).click();
  expect(await page.locator('.group > summary').allInnerTexts()).toEqual([
    'By a, attempt 1 2 hunks in 2 files',
    'Rule: substr ==> slice 22 hunks in 22 files',
  ]);
  await page.getByRole('button', { name: 'By cause' }).click();
  expect(await page.locator('.group h4').allInnerTexts()).toEqual(['TS9999 Old method.']);
  expect(await page.locator('.hunk > p').nth(1).textContent()).toContain('by a');

  expect(await page.locator('.tiles').innerText()).toMatch(/cost unknown\s+the cost of 1 run is unknown/);
  expect(await page.locator('.tiles').innerText()).not.toMatch(/agents\s+\$0/);

  await page.setViewportSize({ width: 360, height: 700 });
  await page.reload();
  expect(await listOverflowing(page)).toEqual([]);

  await page.getByRole('link', { name: 'Instincts' }).click();
  expect(await page.locator('details:has(meter) summary').innerText()).toContain(
    'has mended 22 sites in 1 run',
  );
  expect(troubles).toEqual([]);
});

test('a failed heal has its attempts, every error that is left, and the way on', async () => {
  const many = `${'odd.slice(1);\n'.repeat(1200)}`;
  const agent = scripted(
    'a',
    'sed -i s/substr/slice/ src/f0.js',
    'echo "// no use" >> src/f0.js',
    'echo "DECLINE: too odd"',
  );
  const box = withAgents(agent, filesOf(1, { 'src/many.js': many }));
  const { runId } = await fix(box);
  const { page } = await openReport(box);
  const detail = await readDetail(page);
  expect(detail).toMatch(
    /a, attempt 1\s+mended 1 error[^]*attempt 2\s+undone, as it mended no error[^]*attempt 3\s+declined: too odd/,
  );
  expect(detail).toContain('src/many.js:1200:5 TS2349 Not callable.');
  expect(detail).toContain(`knack apply ${runId}`);

  await box.call('apply', runId);
  const applied = (await openReport(box)).page;
  expect(await listBadges(applied)).toEqual(['applied, with the checks not run', 'failed, and rolled back']);
  expect(await readDetail(applied)).toContain('with the checks still failing');
  expect(await applied.locator('.hunk > p').textContent()).toContain('by a, attempt 1');
});

test('a heal that waits says what is asked, and how to answer', async () => {
  const box = withAgents({ me: { type: 'person' } }, filesOf(1));
  const { runId } = await fix(box);
  const { page } = await openReport(box);
  expect(await readDetail(page)).toMatch(new RegExp(`src/f0.js:1:\\d+ TS9999[^]*knack resume ${runId}`));
});

test('each run has a link, and a filter finds it by an error code or a file', async () => {
  const box = withAgents(scripted('a', 'sed -i s/substr/slice/ src/*'), filesOf(15));
  const { runId } = await fix(box);
  await box.call('rollback');
  await box.call('run', box.workflow({ name: 'later', tasks: [{ id: 'a', run: 'true' }] }));
  const { page } = await openReport(box);
  for (const term of ['ts9999', 'src/f14.js']) {
    await page.getByRole('searchbox').fill(term);
    expect(await listBadges(page)).toEqual(['undone by you']);
  }

  await page.locator('tbody a').click();
  await page.reload();
  expect(await readDetail(page)).toContain(runId);
  await page.getByRole('link', { name: 'later' }).click();
  await page.locator('.detail h2', { hasText: 'later' }).waitFor();
  await page.goBack();
  await page.locator('.detail', { hasText: runId }).waitFor();
});

test('a large diff is whole, and a removed line that starts with "-- " is a removed line', async () => {
  const box = Sandbox.repository({ 'a.sql': '-- a comment\nselect 1;\n' });
  await box.call('run', box.workflow({ tasks: [{ id: 'a', run: 'sed -i 1d a.sql; seq 20000 > many.txt' }] }));
  const { page } = await openReport(box);
  expect(await page.locator('.removed').allTextContents()).toEqual(['--- a comment\n']);
  expect(await page.locator('.added').last().textContent()).toBe('+20000\n');
});
