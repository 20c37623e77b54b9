import { readFileSync } from 'node:fs';
import { REPOSITORY, Sandbox } from '../../tools/testing/sandbox';

/** Times, run ids and spacing differ from run to run. */
const steady = (line: string) =>
  line
    .replace(/\d{8}-\d{6}-[\w.-]+/g, 'ID')
    .replace(/\s+\d[\d.]* (ms|s|min)\b.*/, '')
    .replace(/\s+/g, ' ')
    .trim();

test('the tutorial runs, and prints what it shows', () => {
  const box = new Sandbox();
  Object.assign(box.env, JSON.parse(process.env.E2E_NPM_ENV), {
    TARBALL: process.env.E2E_TARBALL,
    npm_config_audit: 'false',
    NO_COLOR: '1',
  });
  const blocks = readFileSync(`${REPOSITORY}/docs/tutorial.md`, 'utf8').matchAll(
    /^```(sh|text)\n([^]*?)^```/gm,
  );
  let printed = '';
  for (const [, language, text] of blocks) {
    if (language === 'sh') printed = box.run('sh', ['-ec', `exec 2>&1\n${text}`]).stdout;
    else
      expect(printed.split('\n').map(steady)).toEqual(
        expect.arrayContaining(
          text
            .split('\n')
            .map(steady)
            .filter((line) => line !== '...'),
        ),
      );
  }
  expect(box.read('cart/list.ts')).toMatch(/item\.title\.en\.trim\(\);\nexport const version = 1;\n$/);
});
