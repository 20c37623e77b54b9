// Opens a workspace's report in a real browser.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

let browser;
beforeAll(async () => {
  if (!executablePath) throw new Error('This test needs chromium on the PATH, or its path in $CHROMIUM.');
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

export async function openReport(box) {
  const page = await browser.newPage();
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.url().startsWith('file:') || troubles.push(request.url()));
  await page.goto(`file://${box.json('report').file}`);
  return { page, troubles };
}
