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

  test('is listed where it may be meant to stay, or may be something else', async () => {
    const left = await expectMended({
      ...RENAME,
      'docs/a.md': lines(
        'Someone wrote parseMoney on a wall.',
        '`parsePrice` was `parseMoney` once.',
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
    const ofPage = [1, 2, 3, 4, 6, 9].map((line) => `docs/a.md:${line}`);
    expect(left).toEqual(['app/use.spec.ts:1', ...ofPage, 'docs/menu.json:1', 'docs/migration.md:2']);
  });

  test('keeps a heading that a link leads to', async () => {
    const left = await expectMended({
      ...RENAME,
      'docs/a.md': lines('## `parseMoney`'),
      'docs/b.md': lines('[Parsing](a.md#parsemoney)'),
    });
    expect(left).toEqual(['docs/a.md:1']);
  });

  test('is neither mended nor listed in changelogs and generated pages', async () => {
    const example = fenced("import { parseMoney } from '@acme/lib';");
    const left = await expectMended({
      ...RENAME,
      'lib/CHANGELOG.md': example,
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
        'README.md': 'Use `‹waitSeconds¦waitMs›`.\n',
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
  });
  expect(left).toEqual(['docs/a.md:2']);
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
