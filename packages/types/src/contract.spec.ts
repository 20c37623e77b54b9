// Runs against the repository's TypeScript, or against the folders in $TYPESCRIPTS: see `npm run test:typescripts`.
import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { REPOSITORY, Sandbox } from '../../../tools/testing/sandbox';
import { Types } from './types';

const folders = process.env.TYPESCRIPTS?.split(delimiter) ?? [join(REPOSITORY, 'node_modules/typescript')];

const compilerOptions = {
  strict: true,
  composite: true,
  module: 'nodenext',
  target: 'es2022',
  lib: ['es2018'],
  types: [],
  skipLibCheck: true,
};

function project(name: string, references: string[] = []) {
  const config = (outDir: string, more: object) => ({
    extends: '../../tsconfig.base.json',
    compilerOptions: { rootDir: 'src', outDir },
    ...more,
  });
  return {
    [`libs/${name}/package.json`]: { name: `@acme/${name}`, types: 'dist/index.d.ts' },
    [`libs/${name}/tsconfig.json`]: {
      files: [],
      references: [{ path: './tsconfig.lib.json' }, { path: './tsconfig.spec.json' }],
    },
    [`libs/${name}/tsconfig.lib.json`]: config('dist', {
      include: ['src'],
      exclude: ['**/*.spec.ts'],
      references: references.map((reference) => ({ path: `../${reference}/tsconfig.lib.json` })),
    }),
    [`libs/${name}/tsconfig.spec.json`]: config('out', {
      include: ['src/**/*.spec.ts'],
      references: [{ path: './tsconfig.lib.json' }],
    }),
  };
}

const PRICE = '\ufeff// Prices €\r\nexport const price = 100;\r\n';
const CART = "\ufeffimport { cost as amount } from '@acme/money';\r\nexport const total = ['é', amount];\r\n";
const FILES = {
  'tsconfig.base.json': { compilerOptions },
  ...project('money'),
  ...project('cart', ['money']),
  'libs/money/src/price.ts': PRICE,
  'libs/money/src/index.ts': "export { price as cost } from './price';\n",
  'libs/money/src/price.spec.ts': 'export {};\n',
  'libs/cart/src/index.ts': CART,
  'libs/cart/src/cart.spec.ts': "import { total } from './index';\ntotal;\n",
};

function spanOf(text: string, word: string) {
  const start = text.lastIndexOf(word);
  return { start, end: start + word.length };
}

describe.each(folders)('%s', (folder) => {
  const logged: string[] = [];
  const log = (message: string) => void logged.push(message);
  const logger = { debug: log, info: log, warn: log, error: log };
  const types = new Types({ runId: 'test', env: {}, logger, signal: new AbortController().signal });
  let box: Sandbox;

  beforeEach(() => {
    box = new Sandbox(FILES);
    mkdirSync(box.path('node_modules/@acme'), { recursive: true });
    symlinkSync(folder, box.path('node_modules/typescript'));
    symlinkSync(box.path('libs/money'), box.path('node_modules/@acme/money'));
  });
  afterAll(() => types.close());

  async function describeWord(file: string, word: string, standIns: { path: string; text: string }[] = []) {
    const request = { path: box.path(file), spans: [spanOf(box.read(file), word)] };
    const [places] = await types.describe([
      request,
      ...standIns.map((standIn) => ({ ...standIn, spans: [] })),
    ]);
    return places?.[0];
  }

  test('a symbol is followed to its source in a project that was never built', async () => {
    expect(await describeWord('libs/cart/src/index.ts', 'amount')).toEqual({
      type: '100',
      kinds: ['number'],
      symbol: { name: 'price', path: box.path('libs/money/src/price.ts'), start: PRICE.indexOf('price') },
    });
    expect((await describeWord('libs/cart/src/cart.spec.ts', 'total'))?.type).toBe('(string | number)[]');
  });

  test('types are sorted into kinds', async () => {
    const kindsByType = {
      "'a' | 1 | null": ['null', 'number', 'string'],
      'boolean | void': ['boolean', 'undefined'],
      'bigint | symbol': ['bigint', 'symbol'],
      Level: ['number', 'string'],
      'readonly string[] | [1, 2]': ['array'],
      '(() => void) | typeof Date | Function': ['function'],
      'PromiseLike<1> | Promise<2>': ['promise'],
      'Date | object': ['object'],
      "string & { brand: 'id' }": ['string'],
      '`id-${number}`': ['string'],
      Bound: ['array', 'string'],
      Free: ['unknown'],
      any: ['unknown'],
      Missing: ['unknown'],
    };
    const written = Object.keys(kindsByType);
    const text = `enum Level { Low, High = 'high' }
      export function use<Bound extends string | 1[], Free>(${written.map((type, index) => `v${index}_: ${type}`)}) {
        return [${written.map((_, index) => `v${index}_`)}];
      }`;
    const spans = [...written.map((_, index) => spanOf(text, `v${index}_`)), spanOf(text, 'v0_,v1_')];
    const [places = []] = await types.describe([
      { path: box.path('libs/money/src/new/use.ts'), text, spans },
    ]);
    expect(Object.fromEntries(written.map((type, index) => [type, places[index]?.kinds]))).toEqual(
      kindsByType,
    );
    expect(places.at(-1)).toBeUndefined();
  });

  test('each question sees the disk as it is, under its own stand-ins', async () => {
    const readType = async (standIns = []) =>
      (await describeWord('libs/cart/src/index.ts', 'amount', standIns))?.type;
    const path = box.path('libs/money/src/price.ts');
    expect(await readType([{ path, text: '\ufeffexport const price = true;' }])).toBe('true');
    expect(await readType()).toBe('100');

    const { atime, mtime } = statSync(path);
    box.write({ 'libs/money/src/price.ts': PRICE.replace('100', '200') });
    utimesSync(path, atime, mtime);
    expect(await readType()).toBe('200');

    rmSync(path);
    expect(await readType()).toBe('any');
    box.write({ 'libs/money/src/price/index.ts': 'export const price = 300;' });
    expect(await readType()).toBe('300');
  });

  test('a package that is installed later is found', async () => {
    box.write({ 'libs/money/src/price.ts': "import { rate } from 'rates';\nexport const price = rate;" });
    expect((await describeWord('libs/money/src/price.ts', 'rate'))?.kinds).toEqual(['unknown']);
    box.write({ 'node_modules/rates/index.d.ts': 'export const rate: number;' });
    expect((await describeWord('libs/money/src/price.ts', 'rate'))?.kinds).toEqual(['number']);
  });

  const describePlace = ({ path, start }: { path: string; start?: number }) => {
    const name = path.slice(box.root.length + 1);
    return start === undefined ? name : `${name} ${/\w+/.exec(box.read(name).slice(start))?.[0]}`;
  };

  test('a name is followed through aliases and re-exports', async () => {
    const names = [{ offset: CART.lastIndexOf('amount') }, { offset: CART.indexOf('@acme') }];
    const [[amount, module] = []] = await types.resolveNames([
      { path: box.path('libs/cart/src/index.ts'), names },
    ]);
    expect(amount?.steps.map(describePlace)).toEqual([
      'libs/cart/src/index.ts amount',
      'libs/money/src/index.ts cost',
      'libs/money/src/price.ts price',
    ]);
    expect(amount?.roots.map(describePlace)).toEqual(['libs/money/src/price.ts price']);
    expect(module?.roots.map(describePlace)).toEqual(['libs/money/src/index.ts']);
  });

  test('a key stands for the property that it fills, reads or implements', async () => {
    const lines = [
      'interface Item { cost: number }',
      'declare const item: Item | undefined, cost: number;',
      'declare function pluck<T, K extends keyof T>(value: T, key: K): T[K];',
      'export const made: Item[] = [{ /*1*/cost }, { /*1*/cost: 1 }];',
      'export const { /*1*/cost: taken } = item!, picked = pluck(item!, /*1*/"cost");',
      'export type Keys = [Pick<Item, /*1*/"cost">, Item[/*1*/"cost"]];',
      'class Book implements Item { /*1*/cost = 1 }',
      'class Pen implements Item { constructor(public /*1*/cost: number) {} }',
      'export const read = [item?./*1*/cost, new Book()./*1*/cost, item![/*1*/"cost"], /*1*/"cost" in item!];',
      'export const changed = [item!].map((old) => ({ ...old, /*1*/cost: 2 }));',
      'const held = { /*1*/cost: 3 }; made.push(held);',
      'export const unrelated = [{ /*0*/cost: 1 }./*0*/cost, (item as any)./*0*/cost, /*0*/"cost"];',
    ];
    const text = lines.join('\n');
    const marks = [...text.matchAll(/\/\*(\d)\*\//g)];
    const path = box.path('libs/money/src/keys.ts');
    const names = marks.map(({ index }) => ({ offset: index + 5, isKey: true }));
    const [meanings = []] = await types.resolveNames([{ path, names }], [{ path, text }]);
    const isOfItem = meanings.map(
      ({ roots }) => roots.length === 1 && roots[0].start === text.indexOf('cost'),
    );
    expect(isOfItem).toEqual(marks.map(([, expected]) => expected === '1'));
  });

  test('a call has the signature that it takes, and a function the one that is expected of it', async () => {
    const text = [
      'declare function each(text: string): void;',
      'declare function each(visit?: (key: string) => void): void;',
      'each(function () {});',
    ].join('\n');
    const path = box.path('libs/money/src/each.ts');
    const names = [text.lastIndexOf(')'), text.lastIndexOf('(')].map((offset) => ({
      offset,
      isSignature: true,
    }));
    const [meanings = []] = await types.resolveNames([{ path, names }], [{ path, text }]);
    expect(meanings.map(({ roots }) => roots)).toEqual([
      [{ path, start: text.indexOf('each(visit') }],
      [{ path, start: text.indexOf('(key') }],
    ]);
  });

  test("a file's own errors are listed", async () => {
    const path = box.path('libs/money/src/price.ts');
    const [errors] = await types.listFileErrors([path], [{ path, text: 'export const price: 1 = 2;' }]);
    expect(errors).toMatchObject([{ code: 2322, place: { line: 1, column: 14 } }]);
  });

  test('the errors are those that tsc prints', async () => {
    box.write({
      'libs/money/src/bad.ts': '\ufeffexport const é: (a: string) => void = (a: number) => a;\r\n',
      'libs/cart/src/cart.spec.ts': "import { total } from './index';\ntotal.size;\n",
    });
    const call = { config: box.path('libs/money/tsconfig.json'), isBuild: true };
    const errors = (await types.listErrors(call)) ?? [];
    const printed = errors.map(
      ({ place, code, message }) =>
        `${place.path.slice(box.root.length + 1)}(${place.line},${place.column}): error TS${code}: ${message}\n`,
    );
    const tsc = box.run(process.execPath, [join(folder, 'bin/tsc'), '-p', 'libs/money/tsconfig.lib.json']);
    expect(printed.join('')).toBe(tsc.stdout);

    const removed = [{ path: box.path('libs/money/src/bad.ts'), text: null }];
    const left = await types.listErrors(
      { config: box.path('libs/cart/tsconfig.json'), isBuild: true },
      removed,
    );
    expect(left?.map(({ code }) => code)).toEqual([2339]);
  });

  test('an edit to a library shows in the errors of the projects that use it', async () => {
    box.write({ 'libs/cart/src/index.ts': `${CART}amount.toFixed();` });
    const listCodes = async (text: string) => {
      const call = { config: box.path('libs/cart/tsconfig.json'), isBuild: true };
      const errors = await types.listErrors(call, [{ path: box.path('libs/money/src/price.ts'), text }]);
      return errors?.map(({ code }) => code);
    };
    expect(await listCodes(PRICE)).toEqual([]);
    expect(await listCodes('export const price = true;')).toEqual([2339]);
    expect(await listCodes('export const price = 1, Hidden = class { private secret = 1 };')).toEqual([4094]);
    expect(await listCodes(PRICE)).toEqual([]);
  });

  test('a file that no tsconfig has gets no answer, and the log says so', async () => {
    box.write({ 'script.ts': 'const loose = 1;' });
    expect(await describeWord('script.ts', 'loose')).toBeUndefined();
    expect(logged.at(-1)).toContain('no tsconfig has this file');
  });

  const hasFixes = /^[56]\./.test(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).version);

  /** `«` and `»` enclose what the fix is to insert. */
  async function expectAwaits(marked: string, name = 'use.ts') {
    const text = marked.replace(/«.*?»/g, '');
    const file = { path: box.path(`libs/money/src/${name}`), text };
    const fixed = await types.applyFixes(file, [{ name: 'addMissingAwait', code: 2339 }]);
    expect(fixed).toBe(hasFixes ? marked.replace(/[«»]/g, '') : undefined);
  }

  const DECLARED = `\ufeffexport {};\r
    declare function load(key?: string): Promise<{ size: number; run(): void }>;
    declare const count: () => Promise<number>, list: () => Promise<number[]>, take: (size: number) => void;
    declare const later: { action: Promise<() => void>; load: typeof load }, maybe: typeof later | undefined;\n`;

  test('a missing await is added, and the code around it stays as it was written', async () => {
    await expectAwaits(`${DECLARED}
      async function uses(isOn: boolean, stream: AsyncIterable<number>) {
        take(«await »count());
        take(«await (»isOn ? count() : count()«)»);
        const size =
          «(await »load( "key" /* kept */ )«)».size
        «;(await »load()«)».run()
        if (isOn) {}
        «(await »later.action«)»()
        if (isOn)
          «(await »load()«)».run()
        for (const item of «await »list()) take(«await »count() + item + «(await »count()«)» ** 2);
        const once = «await »load();
        take(once.size + [1].map(() => once.size).length);
        for «await »(const item of stream) take(item);
        const shared = load();
        return [«(await »shared«)».size, shared.then(String)];
      }`);
  });

  test('no await is added where it is not allowed, or would not mend the error', async () => {
    await expectAwaits(`${DECLARED}
      function isSync() { return load().size; }
      async function uses(size = load().size) {
        [1].map(() => load().size);
        class Field { size = load().size; }
        maybe?.load().size;
        count()();
        load().nothing;
        return «(await »load()«)».size;
      }
      load().size;`);
    await expectAwaits(`${DECLARED} take(«await »count());`, 'module.mts');
  });
});
