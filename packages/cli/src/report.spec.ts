import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openReport } from '../../../tools/testing/browser';
import { Sandbox } from '../../../tools/testing/sandbox';

const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';

test('runs and instincts are shown as text, by keyboard alone, in both themes and with no request', async () => {
  const box = Sandbox.repository({
    hostile: HOSTILE,
    '.knack/instincts/a.md': `---\ntrigger: when it rains\n---\n${HOSTILE}`,
  });
  const tasks = [
    { id: 'edit', run: 'cp hostile made' },
    { id: 'boom', run: 'cat hostile; exit 1' },
  ];
  box.knack('run', box.workflow({ name: 'first', tasks }));
  box.knack('run', box.workflow({ name: 'second', tasks: [{ id: 'a', run: 'true' }] }));
  const { page, troubles } = await openReport(box);
  const press = async (label) => {
    for (
      let tabs = 0;
      tabs < 30 && (await page.evaluate('document.activeElement.textContent')) !== label;
      tabs++
    )
      await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  };

  await press('first');
  const detail = await page.locator('.detail').innerText();
  expect([detail.split(HOSTILE).length, detail]).toEqual([
    3,
    expect.stringMatching(/Critical path: edit .* → boom/),
  ]);
  expect(
    await page
      .locator('canvas')
      .evaluate((canvas) =>
        canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
      ),
  ).toBe(true);
  const ground = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await ground();
  await press('Light or dark');
  expect(await ground()).not.toBe(light);
  await press('Instincts');
  expect(await page.locator('details:has(meter) pre').textContent()).toBe(HOSTILE);
  expect([troubles, await page.locator('img').count(), box.sh('git status --porcelain')]).toEqual([
    [],
    0,
    '',
  ]);
  expect(box.knack('report', '-o', 'README.md')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is no report'),
  });
});

test('of 10,000 runs, one page is in the document, and a filter finds any', async () => {
  const box = Sandbox.repository();
  const { runId, folder } = box.json(
    'run',
    box.workflow({ name: 'NAME', tasks: [{ id: 'a', run: 'true' }] }),
  );
  const journal = readFileSync(join(folder, 'journal.jsonl'), 'utf8');
  for (let n = 1; n < 10_000; n++) {
    mkdirSync(`${folder}${n}`);
    writeFileSync(
      `${folder}${n}/journal.jsonl`,
      journal.replace(runId, runId + n).replace('NAME', `run ${n}!`),
    );
  }
  const { page } = await openReport(box);
  expect([await page.getByRole('status').innerText(), await page.locator('tbody tr').count()]).toEqual([
    '1 to 25 of 10,000',
    25,
  ]);
  await page.getByRole('searchbox').fill('run 4321!');
  expect(await page.locator('tbody a').allInnerTexts()).toEqual(['run 4321!']);
});

test('advise reads real runs, and says nothing of few', () => {
  const box = Sandbox.repository();
  const flow = box.workflow({ tasks: [{ id: 'a', run: 'rm $OUT/x || ! touch $OUT/x', timeout: '2h' }] });
  const { runId, folder } = box.json('run', flow);
  expect(box.knack('advise').stdout).toContain('nothing to advise');
  const passed = box.json('run', flow);
  for (let n = 0; n < 8; n++) {
    const [id, from] = n < 2 ? [runId, folder] : [passed.runId, passed.folder];
    cpSync(from, from + n, { recursive: true });
    box.sh(`sed -i s/${id}/${id}${n}/ ${from}${n}/journal.jsonl`);
  }
  expect(box.json('advise').map(({ kind }) => kind)).toEqual(['flaky', 'timeout']);
});
