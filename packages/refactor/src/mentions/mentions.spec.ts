import { expectCarried } from '../../../../tools/testing/refactoring';

const lines = (...texts) => `${texts.join('\n')}\n`;
const fenced = (...texts) => lines('```ts', ...texts, '```');
const expectMended = (files, options = {}) => expectCarried(files, { lists: 'mentions', ...options });

const RENAME = {
  'lib/index.ts': 'export const «parseMoney¦parsePrice» = (text: string) => Number(text) * 100;\n',
  'app/use.ts': "import { ‹parseMoney¦parsePrice› } from '@acme/lib';\n",
};
const NAME = '‹parseMoney¦parsePrice›';
const IMPORT = `import { ${NAME} } from '@acme/lib';`;
const OLD_EXAMPLE = fenced("import { parseMoney } from '@acme/lib';");

/** None of these pages gets an edit, and each is listed. */
async function expectListed(pages, others = {}) {
  const left = await expectMended({ ...RENAME, ...others, ...pages });
  const paths = new Set(left.map((place) => place.replace(/:\d+$/, '')));
  expect([...paths].sort()).toEqual(Object.keys(pages).sort());
}

/** Each text is a page of its own, below an example that is mended. */
const toGuides = (...texts) =>
  Object.fromEntries(texts.map((text, index) => [`docs/guide${index}.md`, `${fenced(IMPORT)}\n${text}\n`]));

describe('a renamed export', () => {
  test('is mended in the examples, the links and the words of comments', async () => {
    const left = await expectMended({
      ...RENAME,
      'app/use.ts': lines(
        IMPORT,
        '/**',
        ` * Like {@link ${NAME}}. It calls ${NAME} twice.`,
        ' * @example',
        ` * ${NAME}('1') // as ${NAME} does`,
        ` * @see ${NAME}`,
        ' */',
        `export const twice = ${NAME}; // Only \`${NAME}\`.`,
      ),
    });
    expect(left).toEqual([]);
  });

  test('is mended in all of a page whose example imports it, with any line ending', () =>
    expectMended({
      ...RENAME,
      'docs/guide.md': (
        lines(`\ufeff## Using ${NAME}`, `Call \`${NAME}()\`, as ${NAME} is quick.`) +
        fenced(IMPORT, `const table = { ‹parseMoney¦parseMoney: parsePrice› };`) +
        fenced(`${NAME}('2');`) +
        lines('> ```js', "> import * as lib from '@acme/lib';", `> lib.${NAME}('3');`, '> ```')
      ).replaceAll('\n', '\r\n'),
    }));

  test('is mended in an example that requires it', () => {
    const required = `const { ${NAME} } = require('@acme/lib');`;
    return expectMended({
      ...RENAME,
      'docs/a.md': fenced(required, `${NAME}('1');`) + fenced(IMPORT, '// or', required, `${NAME}('2');`),
    });
  });

  test('is listed in the output of a command', () =>
    expectListed(toGuides('```\nnode current parseMoney mjs 0m0.683s\n```')));

  test('is listed where it may be meant to stay, or may be something else', async () => {
    const left = await expectMended({
      ...RENAME,
      'lib/a.md': lines(
        'Someone wrote parseMoney on a wall.',
        'It was called `parseMoney` once.',
        "It is like accounting's `parseMoney`.",
        `See [\`${NAME}\`](./api/parseMoney.md).`,
        '```sh\nnpx parseMoney\n```',
        '## Upgrading from 1.0',
        'Drop `parseMoney`.',
      ),
      'docs/migration.md': fenced("import { parseMoney } from '@acme/lib';"),
      'app/use.spec.ts': "describe('parseMoney', () => {});\n",
      'docs/menu.json': '["parseMoney"]',
    });
    const ofPage = [1, 2, 3, 4, 6, 9].map((line) => `lib/a.md:${line}`);
    expect(left).toEqual(['app/use.spec.ts:1', 'docs/menu.json:1', 'docs/migration.md:2', ...ofPage]);
  });

  test('is mended in a guide, whatever else the guide speaks of', async () => {
    const left = await expectMended({
      ...RENAME,
      'docs/.vitepress/config.ts': "export default { link: '/guide.md' };\n",
      'app/help.ts': "// See `docs/guide.md`.\nexport const help = 'Read docs/guide.md';\n",
      'docs/guide.md': lines(
        '---\ntitle: Prices\n---',
        `Prices with ${NAME}\n===`,
        '## Before you start',
        `Take \`${NAME}\` from \`@acme/lib\`. Before you call it, import it:`,
        fenced(
          "import { useState } from 'react';",
          IMPORT,
          '// Before the first render',
          `${NAME}('1.5'); // 1.5`,
        ),
        `Call \`${NAME}\` from a handler, or use ${NAME} in\ntemplates instead of \`Number\`.`,
        `- \`${NAME}\` is used to read a price, and does not round.`,
      ),
    });
    expect(left).toEqual([]);
  });

  test('is mended with no import only in a page of its library, or one that names the library', () =>
    expectListed(
      { 'docs/notes.md': 'Call `parseMoney`.\n', 'app/other.ts': '// Like `parseMoney`.\n' },
      { 'lib/README.md': `Call \`${NAME}\`.\n`, 'docs/lib.md': `Install \`@acme/lib\`. Call \`${NAME}\`.\n` },
    ));

  test('is listed in what may be data or the work of others, and in .github', () => {
    const paths = [
      'app/__fixtures__/a.md',
      'app/test-data/a.md',
      'app/tests/a.md',
      'app/src/generators/page/files/a.md',
      'app/page.expected.md',
      'app/rendered.md',
      'vendor/coins/README.md',
      'third_party/a.md',
      '.github/copilot-instructions.md',
    ];
    const comment = '/** {@link parseMoney} */\n';
    return expectListed(
      {
        ...Object.fromEntries(paths.map((path) => [path, OLD_EXAMPLE])),
        'app/fixtures/a.ts': comment,
        '.github/scripts/a.js': comment,
      },
      { 'app/rendered.html': '<pre></pre>', 'app/tests/a.ts': `/** {@link ${NAME}} */\n` },
    );
  });

  test('is listed in a document that a program names', () =>
    expectListed(
      { 'docs/prompt.md': OLD_EXAMPLE, 'docs/usage.md': OLD_EXAMPLE, 'app/README.md': OLD_EXAMPLE },
      {
        'app/read.js': "read(`${folder}/prompt.md`);\nread(join(__dirname, 'README.md'));\n",
        'tools/check.sh': 'render docs/usage.md | diff - usage.txt\n',
        'lib/package.json': '{ "files": ["README.md"], "scripts": { "build": "cp README.md dist" } }',
        'lib/README.md': fenced(IMPORT),
      },
    ));

  test('is listed in a page or a comment that has the new name too', () =>
    expectListed({
      'docs/a.md': `${OLD_EXAMPLE}\nOr:\n\n${fenced("import { parsePrice } from '@acme/lib';")}`,
      'lib/a.md': 'Look for `parseMoney`.\n\nWrite `parsePrice` there.\n',
      'lib/a.ts': `// Look for \`parseMoney\`.\n// Write parsePrice there.\n\n// Call \`${NAME}\`.\n`,
    }));

  test('is listed in a page or a section about a version', () =>
    expectListed({
      'docs/a.md': `# Moving from 1.x to 2.0\n## Prices\n${OLD_EXAMPLE}`,
      'docs/b.md': `Upgrading\n=========\n\n## Prices\n${OLD_EXAMPLE}`,
      'docs/c.md': `---\ntitle: What is new\n---\n# Version 2\n${OLD_EXAMPLE}`,
      'docs/d.md': `---\ntitle: Upgrading\n---\n# Prices\n${OLD_EXAMPLE}`,
      'docs/v1/a.md': OLD_EXAMPLE,
      'lib/README.md': `## Release notes\n- Added \`parseMoney\`.\n## Usage\nCall \`${NAME}\`.\n`,
    }));

  test('is listed in a sentence, a list or an example about the past', () =>
    expectListed(
      toGuides(
        'Replace every\n`parseMoney`.',
        'Do not use `parseMoney` any more.',
        "Don't call `parseMoney`.",
        '`parseMoney`, which reads a price, is\nno longer there.',
        'These were removed:\n\n- `other`\n- `parseMoney`',
        `**Before:**\n\n${OLD_EXAMPLE}`,
        fenced('// Before', "parseMoney('1');"),
        OLD_EXAMPLE.replace('ts', 'ts title="Old"'),
      ),
    ));

  test('is listed in a sentence that gives it another origin', () =>
    expectListed(
      toGuides(
        'In templates use `parseMoney` from\n`@angular/common`.',
        'See `parseMoney` from the `qs` package.',
        'Like `parseMoney` in node:path, it takes a string.',
        'It is `parseMoney` from accounting.',
        'It beats `parseMoney` in coins.',
        'It beats the Coins `parseMoney`.',
        "It beats JSON's own `parseMoney`.",
        'The `qs` package also has `parseMoney`.',
      ),
      { 'package.json': '{ "dependencies": { "coins": "1" } }' },
    ));

  test('is listed in a page whose example has its own', () =>
    expectListed({
      'lib/a.md': fenced('function parseMoney() {}') + fenced('parseMoney();'),
      'lib/b.md': fenced("import parseMoney from 'coins';") + fenced('parseMoney();'),
      ...toGuides('Call `parseMoney`:\n```python\nparseMoney()\n```'),
    }));

  test('is listed in a page with no import, if another language has the name', () =>
    expectListed(
      { 'py/README.md': 'A port of `@acme/lib`. Call `parseMoney`.\n' },
      { 'py/money.py': 'def parseMoney(text): return 1\n' },
    ));

  test('is mended in plain text only where it cannot be the name of a product', async () => {
    const [payPal, cart] = ['‹PayPal¦Gateway›', '‹ShoppingCart¦Basket›'];
    const imports = [payPal, cart].map((name) => `import { ${name} } from '@acme/lib';`).join('\n');
    const left = await expectMended({
      'lib/index.ts': lines(
        '/** You need a PayPal account. */',
        'export class «PayPal¦Gateway» { pay(sum: number) { return sum * 2; } }',
        'export class «ShoppingCart¦Basket» { items: string[] = []; clear() { this.items = []; } }',
      ),
      'app/use.ts': lines(imports, '// PayPal charges 3%.'),
      'docs/a.md': lines(
        '# PayPal',
        `The ${payPal} class empties a ${cart}, as \`${payPal}\` must.`,
        fenced(imports, `const cart = new ${cart}();`),
      ),
    });
    expect(left).toEqual(['app/use.ts:3', 'docs/a.md:1', 'lib/index.ts:1']);
  });

  test('keeps a heading that a link leads to', async () => {
    const left = await expectMended({
      ...RENAME,
      'lib/a.md': lines('## `parseMoney`', '', '`parseMoney`', '---'),
      'lib/b.md': lines('[Parsing](a.md#parsemoney)'),
    });
    expect(left).toEqual(['lib/a.md:1', 'lib/a.md:3']);
  });

  test('is neither mended nor listed in changelogs and generated pages', async () => {
    const example = fenced("import { parseMoney } from '@acme/lib';");
    const left = await expectMended({
      ...RENAME,
      'lib/CHANGELOG.md': example,
      'docs/releases/1.0.0.md': example,
      '.changeset/odd-cats.md': example,
      'docs/marked.md': `<!-- @generated -->\n${example}`,
      'docs/api/parseMoney.md': `# Function\n\nDefined in: [index.ts:1](https://example.com)\n\n${example}`,
      'docs/api/index.md': '# Functions\n\n- [`parseMoney`](parseMoney.md)\n',
    });
    expect(left).toEqual([]);
  });

  test('is told from a namesake of another package, or of the workspace', async () => {
    const left = await expectMended({
      ...RENAME,
      'text/index.ts':
        '/** {@link parseMoney} trims. */\nexport const parseMoney = (text: string) => text;\n',
      'docs/other.md': `Use \`parseMoney\`.\n${fenced("import { parseMoney } from 'coins';")}`,
      'docs/either.md': 'Use `parseMoney`.\n',
      'docs/both.md': fenced(IMPORT) + fenced("import { parseMoney } from '@acme/text';"),
    });
    expect(left).toEqual(['docs/both.md:5', 'docs/either.md:1']);
  });

  test('is mended only as code if its name is a plain word', async () => {
    const left = await expectMended({
      'lib/index.ts':
        '/** The total. See {@link ‹total¦sum›}. */\nexport const «total¦sum» = (a: number, b: number) => a + b;\n',
      'app/use.ts': "import { ‹total¦sum› } from '@acme/lib';\n",
      'README.md': `The total is due.\n${fenced("import { ‹total¦sum› } from '@acme/lib';", 'cart.total = ‹total¦sum›(1, 2);')}`,
      'docs/prices.md': 'The total is due.\n',
    });
    expect(left).toEqual(['README.md:1', 'README.md:4', 'lib/index.ts:1']);
  });

  test('is left alone where no code needs an edit', () =>
    expectMended({ 'lib/index.ts': RENAME['lib/index.ts'], 'README.md': 'Use `parseMoney`.\n' }));

  test('that is not proved is only drafted', () =>
    expectMended(
      {
        'lib/index.ts': 'export const «waitSeconds¦waitMs» = (time: number) => setTimeout(() => {}, time);\n',
        'app/use.ts': "import { ‹waitSeconds¦waitMs› } from '@acme/lib';\n",
        'lib/README.md': 'Use `‹waitSeconds¦waitMs›`.\n',
      },
      { grade: 'drafted' },
    ));
});

test('a renamed member is mended after its owner, and listed in an example', async () => {
  const left = await expectMended({
    'lib/index.ts': lines(
      '/** Shows {@link ‹price¦cost›}, which is the price. */',
      'export interface Item { id: number; «price¦cost»: number }',
      'export const show = (item: Item) => item.«price¦cost» / 100;',
    ),
    'app/use.ts':
      "import type { Item } from '@acme/lib';\nexport const read = (item: Item) => item.‹price¦cost›;\n",
    'README.md': `Set \`Item.‹price¦cost›\`.\n${fenced('offer.price = 1;')}`,
  });
  expect(left).toEqual(['README.md:3']);
});

describe('a renamed member with namesakes', () => {
  const KEY = '‹maxRetries¦attempts›';
  const MEMBER = {
    'lib/index.ts': lines(
      'export interface Options { id: number; «maxRetries¦attempts»: number }',
      'export const connect = (options: Options) => options.«maxRetries¦attempts» * 3;',
    ),
    'app/use.ts': lines(
      "import type { Options } from '@acme/lib';",
      `/** See {@link Options.${KEY}}. */`,
      `export const read = (options: Options) => options.${KEY};`,
    ),
  };

  test('is told from a member of another owner with the same name', async () => {
    const link = '/** See {@link Options.maxRetries}. */\n';
    const left = await expectMended({
      ...MEMBER,
      'mail/options.ts': `${link}export interface Options { maxRetries: number }\n`,
      'mail/send.ts': `import type { Options } from './options';\n${link}`,
      'mail/store.ts': `import type { Options } from 'aws-sdk';\n${link}`,
      'mail/README.md': 'Set `Options.maxRetries`.\n',
    });
    expect(left).toEqual(['mail/README.md:1']);
  });

  test('is mended as a key only of what comes from the library', async () => {
    const ours = "import { connect, type Options } from '@acme/lib';";
    const theirs = "import { S3 } from 'aws-sdk';";
    const left = await expectMended({
      ...MEMBER,
      'docs/ours.md':
        `## The ${KEY} option\nSet \`${KEY}\`.\n${fenced(ours)}` +
        fenced(`const link = connect({ ${KEY}: 3 });`, `link.${KEY};`, `const all: Options = { ${KEY}: 1 };`),
      'docs/theirs.md': `Set \`maxRetries\`.\n${fenced(theirs, 'new S3({ maxRetries: 3 });')}`,
      'docs/both.md': `Set \`maxRetries\`.\n${fenced(ours, theirs, `connect({ ${KEY}: 3, store: new S3({ maxRetries: 3 }) });`)}`,
      'docs/unknown.md': fenced('start({ maxRetries: 3 });'),
    });
    expect(left).toEqual(['docs/both.md:1', 'docs/both.md:5', 'docs/unknown.md:2']);
  });
});

test('a symbol that has moved gets its new import in an example, within the signs of the comment', () => {
  const clip = 'export const clip = (text: string, size: number) => text.slice(0, size).trim();\n';
  return expectMended({
    'lib/index.ts': `export const keep = 1;\n«${clip}¦»`,
    'text/project.json': '{}',
    'text/index.ts': `export const space = ' ';\n«¦${clip}»`,
    'app/use.ts': lines(
      "import { clip } from '@acme/‹lib¦text›';",
      '/**',
      ' * @example',
      " * import { ‹clip, ¦›keep } from '@acme/lib';‹¦\n * import { clip } from '@acme/text';›",
      ' */',
    ),
    'README.md': `Use \`clip\`.\n${fenced("import { clip } from '@acme/‹lib¦text›';")}`,
  });
});

test('a file that has moved gets its new path in links, and is listed by its bare name', async () => {
  const code = 'export const clip = (text: string, size: number) => text.slice(0, size).trim();\n';
  const left = await expectMended({
    'lib/clip.ts': `«${code}¦»`,
    'lib/text/cut.ts': `«¦${code}»`,
    'lib/index.ts': "export { clip } from './‹clip¦text/cut›';\n",
    'docs/a.md': lines(
      'See [it](../lib/‹clip¦text/cut›.ts#L1) and `lib/‹clip¦text/cut›.ts`.',
      'Open `clip.ts`.',
      'Not other/clip.ts.',
    ),
    'docs/b.md': lines('## Release notes', 'Added `lib/clip.ts`.'),
  });
  expect(left).toEqual(['docs/a.md:2', 'docs/b.md:2']);
});

test('the path of a moved file is left where it leads to another file', async () => {
  const code = 'export const clip = (text: string, size: number) => text.slice(0, size).trim();\n';
  const left = await expectMended({
    'lib/clip.ts': `«${code}¦»`,
    'lib/cut.ts': `«¦${code}»`,
    'lib/index.ts': "export { clip } from './‹clip¦cut›';\n",
    'app/lib/clip.ts': 'export const own = 1;\n',
    'app/README.md': 'See [lib/clip.ts](lib/clip.ts) and ../lib/‹clip¦cut›.ts.\n',
    'app/docs/a.md': 'See `lib/clip.ts`.\n',
  });
  expect(left).toEqual([]);
});

test('a call with other arguments is listed in an example', async () => {
  const left = await expectMended({
    'lib/index.ts':
      'export const gap = («late: number, early: number¦early: number, late: number») => late - early;',
    'app/use.ts': "import { gap } from '@acme/lib';\ngap(‹9, 2¦2, 9›);\n",
    'README.md': `Mind the gap.\n${fenced("import { gap } from '@acme/lib';", 'gap(9, 2);')}`,
  });
  expect(left).toEqual(['README.md:4']);
});
