import { expectCarried, OPTIONS } from '../../../../tools/testing/refactoring';

const SUM = 'export const «sum¦total» = (a: number, b: number) => a + b;';
const ITEM = `export interface Item { id: number; «price¦cost»: number }
export const show = (item: Item) => item.«price¦cost» / 100;`;
const GAP = 'export const gap = («late: number, early: number¦early: number, late: number») => late - early;';
const FETCH = `export interface Tuning { retries?: number }
export function load(«key: string, page?: number, tuning?: Tuning¦{ key, page, retries }: { key: string; page?: number } & Tuning») {
  return [key, page, «tuning?.retries¦retries»];
}`;
const lines = (...texts: string[]) => `${texts.join('\n')}\n`;

describe('a renamed export', () => {
  test('is followed through aliases, namespaces and shorthands', () =>
    expectCarried({
      'lib/index.ts': SUM,
      'app/plain.ts': lines(
        "import { ‹sum¦total› } from '@acme/lib';",
        'export const table = { ‹sum¦sum: total›, first: ‹sum¦total›(1, 2) };',
        'export type Sum = typeof ‹sum¦total›;',
        'export const shadowed = (sum: number) => sum;',
        'export { ‹sum¦total as sum› };',
      ),
      'app/alias.ts': "import { ‹sum as add, sum as total¦total, total as add› } from '../lib';",
      'app/taken.ts': "import { ‹sum¦total as sum› } from '@acme/lib';\nexport const total = sum(1, 2);",
      'app/whole.ts': lines(
        "import * as lib from '@acme/lib';",
        'export const { ‹sum¦total: sum› } = lib, three = lib.‹sum¦total›(1, 2), other = { sum: 1 }.sum;',
        "export type Loaded = typeof import('@acme/lib').‹sum¦total›;",
      ),
      'app/further.ts': "import { sum } from './plain';",
    }));

  test("goes on through the library's own index, and stops at another project's", () =>
    expectCarried({
      'lib/math/sum.ts': `${SUM}\nexport const three = ‹sum¦total›(1, 2);`,
      'lib/math/index.ts': "export { ‹sum¦total› } from './sum';",
      'lib/index.ts': "export { ‹sum¦total› } from './math';",
      'app/index.ts': "export { ‹sum¦total as sum› } from '@acme/lib';",
      'app/use.ts': "import { sum } from './index';\nimport { ‹sum as add¦total as add› } from '@acme/lib';",
    }));

  test('is left alone where the old name is still exported', () =>
    expectCarried({
      'lib/sum.ts': SUM,
      'lib/index.ts': "export { «sum¦total as sum» } from './sum';",
      'app/use.ts': "import { sum } from '@acme/lib';",
    }));

  test('may be renamed in an index alone', () =>
    expectCarried({
      'lib/sum.ts': 'export const add = 1;',
      'lib/index.ts': "export { add as «sum¦total» } from './sum';",
      'app/use.ts': "import { ‹sum¦total› } from '@acme/lib';",
    }));

  test('is found in code that the branch has written', () =>
    expectCarried({
      'lib/index.ts': `${SUM}\nexport const zero = 0;`,
      'app/new.ts': "«¦import { ‹sum¦total› } from '@acme/lib';»",
      'app/half.ts':
        "import { ‹sum, ¦›«zero¦total» } from '@acme/lib';\n«sum¦total»(1, 2);\n‹sum¦total›(3, 4);",
    }));

  test('keeps a BOM and CRLF, and the names that a template uses', () =>
    expectCarried({
      'lib/index.ts': `\ufeff${SUM}\r\n`,
      'app/use.ts': '\ufeffimport { ‹sum¦total› } from "@acme/lib"\r\n// é\r\n‹sum¦total›(1, 2)\r\n',
      'app/Sum.vue': `<script setup lang="ts">\nimport { ‹sum¦total as sum› } from '@acme/lib';\n</script>\n<template>{{ sum(1, 2) }}</template>`,
    }));

  test('is listed in a mock or a spy, and stays a component', async () => {
    const left = await expectCarried({
      'lib/index.ts': `${SUM}\nexport const «Icon¦icon» = () => null;`,
      'app/use.spec.tsx': lines(
        "import { ‹Icon¦icon as Icon› } from '@acme/lib';",
        "jest.mock('@acme/lib', () => ({ sum: jest.fn() }));",
        "jest.spyOn(lib, 'sum');",
        '<Icon />;',
      ),
    });
    expect(left).toEqual(['app/use.spec.tsx:2', 'app/use.spec.tsx:3']);
  });

  test('goes from default to named, and back', () =>
    expectCarried({
      'lib/money.ts':
        'export «default ¦»function format(cents: number) { return cents / 100; }\nexport const ZERO = 0;',
      'lib/clock.ts':
        'export «¦default »function tick(time: number) { return time + 1; }\nexport const START = 0;',
      'lib/index.ts': "export { ‹default as format¦format› } from './money';",
      'app/one.ts':
        "import ‹format¦{ format }› from '../lib/money';\nimport ‹{ tick }¦tick› from '../lib/clock';",
      'app/two.ts': lines(
        "import ‹show, { ZERO }¦{ ZERO, format as show }› from '../lib/money';",
        "import ‹{ START, tick as next }¦next, { START }› from '../lib/clock';",
      ),
      'app/three.ts': "import { format } from '@acme/lib';",
    }));
});

describe('a renamed member', () => {
  test('is followed to keys, patterns and implementations, and not to a namesake', () =>
    expectCarried({
      'lib/index.ts': ITEM,
      'app/use.ts': lines(
        "import type { Item } from '@acme/lib';",
        'export const make = (price: number, cost: number): Item[] => [{ id: 1, ‹price¦cost: price› }, { id: 2, ‹price: cost¦cost› }];',
        "export const read = ({ ‹price¦cost: price› = 0 }: Partial<Item>, item: Item) => price + item[‹'price'¦'cost'›];",
        "export type Priced = Omit<Item, ‹'price'¦'cost'›>;",
        'export class Book implements Item { id = 1; ‹price¦cost› = 2; }',
        'export class Pen implements Item { id = 1; constructor(public ‹price¦cost›: number) { void ‹price¦cost›; } }',
        'export const halve = (items: Item[]) => items.map((item) => ({ ...item, ‹price¦cost›: 1 }));',
        'const held = { id: 1, ‹price¦cost›: 1 }; export const passed: Item = held;',
        'export const book = new Book().‹price¦cost›;',
        'export const namesake = (offer: { price: number }) => offer.price;',
      ),
    }));

  test('is followed to a string of the type keyof', () =>
    expectCarried({
      'lib/index.ts': ITEM,
      'app/use.ts':
        "import type { Item } from '@acme/lib';\nexport const columns: (keyof Item)[] = ['id', ‹'price'¦'cost'›];",
    }));

  test('may be a prop, of a type that is renamed too', () =>
    expectCarried({
      'lib/tag.tsx': `export interface «Props¦TagProps» { «text¦label»: string }
        export const Tag = ({ «text¦label» }: «Props¦TagProps») => <b>{«text¦label»}</b>;`,
      'app/page.tsx': lines(
        "import { ‹type Props, Tag¦Tag, type TagProps› } from '../lib/tag';",
        'export const Page = (props: ‹Props¦TagProps›) => <Tag ‹text¦label›={props.‹text¦label›} />;',
      ),
    }));

  test('is found where the branch has updated only a part', () =>
    expectCarried({
      'lib/index.ts': ITEM.replaceAll('Item', '«Item¦Product»'),
      'app/use.ts': lines(
        "import type { «Item¦Product» } from '@acme/lib';",
        'export function read(item: «Item¦Product») {',
        '  const first = item.«price¦cost»;',
        '  return first + item.‹price¦cost›;',
        '}',
      ),
    }));

  test('is listed where no type shows it', async () => {
    const left = await expectCarried({
      'lib/index.ts': ITEM,
      'app/use.spec.ts': lines(
        "import type { Item } from '@acme/lib';",
        'expect(save).toBeCalledWith({ price: 1 });',
        'export const either = (item: Item | { price: string }) => item.price;',
        "export const unrelated = ['price', { price: 1, room: 2 }];",
      ),
      'app/plain.js': 'module.exports = (item) => item.price;',
      'app/page.html': '<p>The price</p>\n<b>{{ item.price }}</b>',
    });
    expect(left).toEqual(['app/page.html:2', 'app/plain.js:1', 'app/use.spec.ts:2', 'app/use.spec.ts:3']);
  });

  test('is left where a subtype has the new name already', async () => {
    const left = await expectCarried({
      'lib/index.ts': ITEM,
      'app/use.ts':
        "import type { Item } from '@acme/lib';\nexport const gain = (sale: Item & { cost: number }) => sale.price - sale.cost;",
    });
    expect(left).toEqual(['app/use.ts:2']);
  });

  test('is drafted if it is in doubt', () =>
    expectCarried(
      {
        'lib/index.ts': 'export interface Panel { «shown¦folded»: boolean }',
        'app/use.ts':
          "import type { Panel } from '@acme/lib';\nexport const panel: Panel = { ‹shown¦folded›: true };",
      },
      { grade: 'drafted' },
    ));

  test('is left alone if it has only gone to a base type', () =>
    expectCarried(
      {
        'lib/index.ts':
          '«¦interface Named { name: string }»\nexport interface User «{ name¦extends Named { mail»: string }',
        'app/use.ts':
          "import type { User } from '@acme/lib';\nexport const read = (user: User) => user.name;",
      },
      { grade: 'drafted' },
    ));
});

describe('changed parameters', () => {
  const caller = (...texts: string[]) =>
    lines("import { gap } from '@acme/lib';", 'declare function next(): number;', ...texts);

  test('are swapped through aliases and re-exports, with their comments', () =>
    expectCarried({
      'lib/index.ts': GAP,
      'app/use.ts': caller(
        'gap(‹gap(1, 2), /* early */ 3¦/* early */ 3, gap(2, 1)›);',
        'gap(\n  ‹1, // late\n  2,¦2,\n  1, // late›\n);',
        'gap(‹9 /* late */, 1 /* early */¦1 /* early */, 9 /* late */›);',
        'export { gap as between };',
      ),
      'app/further.ts': "import { between as span } from './use';\nspan(‹1, 2¦2, 1›);",
    }));

  test('are swapped where a package has handed the module on', () =>
    expectCarried({
      'lib/index.ts': GAP,
      'app/node_modules/other/index.d.ts': 'export declare function keep<T>(value: T): T;',
      'app/kept.ts': lines(
        "import { keep } from 'other';",
        "import * as lib from '@acme/lib';",
        'export const kept = keep(lib);',
      ),
      'app/use.ts': "import { kept } from './kept';\nkept.gap(‹1, 2¦2, 1›);",
    }));

  test('are not swapped a second time in a mock that calls the real function', async () => {
    const left = await expectCarried({
      'lib/index.ts': GAP,
      'app/use.spec.ts': caller(
        "const { gap: real } = jest.requireActual('@acme/lib');",
        'jest.mock("@acme/lib", () => ({ ...wrap((a: number, b: number) => real(a, b)) }));',
        'spy.mockImplementation((a: number, b: number) => real(a, b));',
        'gap(‹1, 2¦2, 1›);',
      ),
    });
    expect(left).toEqual(['app/use.spec.ts:4', 'app/use.spec.ts:5']);
  });

  test('are listed where a pattern exports the function', async () => {
    const left = await expectCarried({
      'lib/index.ts': GAP,
      'app/index.ts': "export const { gap } = require('@acme/lib');",
    });
    expect(left).toEqual(['app/index.ts:1']);
  });

  test('keep the order of effects', () =>
    expectCarried({
      'lib/index.ts': GAP,
      'app/use.ts': caller(
        'export function run(fixed: number) {',
        '  gap(‹next(), fixed¦fixed, next()›);',
        '  ‹¦const late = next();\n  ›// Two steps.\n  return gap(‹next(), next() + 1¦next() + 1, late›);',
        '}',
      ),
    }));

  test('need a reader where only a function in between keeps the meaning', () =>
    expectCarried(
      {
        'lib/index.ts': GAP,
        'app/use.ts': caller(
          'export const sum = next() + ‹gap¦((late, early) => gap(early, late))›(next(), next());',
          'export const least = [1, 2].reduce(‹gap¦(late, early) => gap(early, late)›);',
        ),
      },
      { grade: 'drafted' },
    ));

  test('are left where the branch, or a first heal, has swapped them', async () => {
    const left = await expectCarried({
      'lib/index.ts': GAP,
      'app/healed.ts': caller('gap(«1, 2¦2, 1»);', 'gap(«2, 1¦1, 2»);'),
      'app/half.ts': caller('gap(«1, 2¦2, 1»);', 'gap(‹3, 4¦4, 3›);', '«¦gap(5, 6);»'),
      'app/handed.ts': caller('[«1¦2»].reduce(gap);'),
      'app/right.ts': caller('export const run = (early: number, late: number) => gap(early, late);'),
    });
    expect(left).toEqual(['app/half.ts:5', 'app/handed.ts:3', 'app/right.ts:3']);
  });

  test.each([
    'export function run(range: number[]) { const [«a, b¦b, a»] = range; return gap(‹a, b¦b, a›); }',
    'const rows = [[«1, 5¦5, 1»]];\nrows.every(([a, b]) => gap(‹a, b¦b, a›));',
  ])('are only drafted where the branch has changed what feeds them: %s', (code) =>
    expectCarried({ 'lib/index.ts': GAP, 'app/use.ts': caller(code) }, { grade: 'drafted' }),
  );

  test.each([
    [
      "import { range } from './other';\ngap(‹range[0], range[1]¦range[1], range[0]›);",
      'export const range = [«9, 2¦2, 9»];',
    ],
    ["import * as other from './other';\ngap(‹other.a, 1¦1, other.a›);", 'export const a = «9¦2»;'],
    [
      'export const run = (a: number, b: number) => gap(‹a, b¦b, a›);',
      "import { run } from './use';\nrun(«9, 2¦2, 9»);",
    ],
  ])('are only drafted where the branch has changed what feeds them from another file: %s', (code, other) =>
    expectCarried(
      { 'lib/index.ts': GAP, 'app/use.ts': caller(code), 'app/other.ts': other },
      { grade: 'drafted' },
    ),
  );

  test('are proved where the file that feeds them has changed in something else', () =>
    expectCarried({
      'lib/index.ts': GAP,
      'app/use.ts': caller(
        "import { last } from './other';",
        'export const run = (a: number) => gap(‹last, a¦a, last›);',
      ),
      'app/other.ts': "import { run } from './use';\nexport const last = 9;\nrun(1);«¦\nrun(2);»",
    }));

  test('are swapped in a call that has only been given the new name', () =>
    expectCarried({
      'lib/index.ts': GAP.replace('gap', '«gap¦span»'),
      'app/use.ts': "import { «gap¦span» } from '@acme/lib';\n«gap¦span»(‹1, 2¦2, 1›);",
    }));

  test('are followed for methods, their implementations and constructors', () =>
    expectCarried({
      'lib/index.ts': `export interface Ledger { move(«from: string, to: string¦to: string, from: string»): string }
        export class Bank implements Ledger {
          constructor(«readonly name: string, readonly size = 1¦readonly size = 1, readonly name: string») {}
          move(«from: string, to: string¦to: string, from: string») { return from + to; }
        }`,
      'app/use.ts': lines(
        "import { Bank, type Ledger } from '@acme/lib';",
        "export const run = (ledger: Ledger) => ledger.move(‹'a', 'b'¦'b', 'a'›) + new Bank(‹'x'¦undefined, 'x'›).move(‹'c', 'd'¦'d', 'c'›);",
        'export const fake: Ledger = { move: (‹from, to¦to, from›) => to + from };',
        "export class Branch extends Bank { constructor() { super(‹'y', 2¦2, 'y'›); } }",
      ),
    }));

  test('are drafted in the calls that take a changed overload, and in no others', async () => {
    const left = await expectCarried(
      {
        'lib/index.ts': lines(
          'export function gap(«late: number, early: number¦early: number, late: number»): number;',
          'export function gap(from: string, to: string): number;',
          'export function gap(first: any, second: any) { return «first - second¦second - first»; }',
          'export class Span {',
          '  public constructor(«start: number, end: number¦end: number, start: number»);',
          '  public constructor(text: string);',
          '  public constructor(...parts: unknown[]) {}',
          '}',
        ),
        'app/index.ts': "export { gap as between } from '@acme/lib';",
        'app/further.ts': "import { between } from '.';\nbetween(‹1, 2¦2, 1›);\nbetween(«3, 4¦4, 3»);",
        'app/use.ts': caller("gap(‹1, 2¦2, 1›) + gap('a', 'b');", '[1].reduce(gap);'),
        'app/new.ts': "import { Span } from '@acme/lib';\nnew Span(‹1, 2¦2, 1›), new Span('1-2');",
        'app/plain.js': "require('../lib').gap(1, 2);",
      },
      { grade: 'drafted' },
    );
    expect(left).toEqual(['app/plain.js:1', 'app/use.ts:4']);
  });

  test('are drafted in the functions that are given for a callback', () =>
    expectCarried(
      {
        'lib/index.ts': `export function each(visit: («key: string, value: string¦value: string, key: string») => void) {
          visit(«'k', 'v'¦'v', 'k'»);
        }`,
        'app/use.ts': lines(
          "import { each } from '@acme/lib';",
          'declare function show(label: string, shown: string): void;',
          'each((‹name, text¦text, name›) => show(name, text));',
          'each(‹name¦(_value, name)› => show(name, name));',
          'each(‹show¦(value, key) => show(key, value)›);',
          'each(() => [1].map((first, second) => first + second));',
        ),
        'app/right.ts': "import { each } from '@acme/lib';\neach((value, key) => key + value);",
        'app/edited.ts': lines(
          "import { each } from '@acme/lib';",
          'each((«a, b¦b, a») => a + b);',
          'each((‹a, b¦b, a›) => a + «b¦b + b»);',
        ),
      },
      { grade: 'drafted' },
    ));

  test('are drafted in a callback only as far as the draft is sound and needed', async () => {
    const left = await expectCarried(
      {
        'lib/index.ts':
          'export declare function each(visit: («key: string, value: string¦value: string, key: string») => void): void;',
        'app/use.ts': lines(
          "import { each } from '@acme/lib';",
          'each((a, b?) => a + b);',
          'each((a, b = a) => a + b);',
          'each(‹a¦(_value2, a)›=>a + _value);',
          'each(‹one¦(value2, key2) => one(key2)›), each(none), each(right);',
          'const _value = 1, one = (text: string) => text, none = () => {};',
          'function right(value: string, key: string) {}',
          'function updated(«¦_: string, »name: string) {}',
          'each(updated);',
        ),
      },
      { grade: 'drafted' },
    );
    expect(left).toEqual(['app/use.ts:2', 'app/use.ts:3', 'app/use.ts:9']);
  });

  test.each([
    'export type Gap = («a: number, b: string¦b: number, a: string») => void;\nexport declare const gap: Gap;',
    lines(
      '«¦export declare function gap(b: string, a: number): void;»',
      'export declare function gap(a: number, b: «string¦string | null»): void;',
      'export declare function gap(): void;',
    ),
  ])('are not drafted where the old order still holds: %s', (library) =>
    expectCarried({ 'lib/index.ts': library, 'app/use.ts': caller("gap(1, 'a');") }, { grade: 'drafted' }),
  );

  test("are drafted wherever a function's type has come, also where no file names it", () =>
    expectCarried(
      {
        'lib/index.ts': 'export type Move = («from: number, to: number¦to: number, from: number») => void;',
        'lib/list.tsx': lines(
          "import type { Move } from '.';",
          'export interface Props { onMove?: Move }',
          'export const List = ({ onMove }: Props) => { onMove?.(‹1, 2¦2, 1›); return null; };',
        ),
        'app/page.tsx': lines(
          "import { List, type Props } from '../lib/list';",
          'export const first = <List onMove={(‹a, b¦b, a›) => a - b} />;',
          'export const props: Props = { onMove(‹a, b¦b, a›) {} };',
          'export const second = <List onMove={props.onMove} />;',
          'export class Page implements Props { onMove = (‹a: number, b: number¦b: number, a: number›) => a - b; }',
        ),
      },
      { grade: 'drafted' },
    ));

  test("are proved for a member of a function's type that the library implements", () =>
    expectCarried({
      'lib/index.ts': `export interface Ledger { move: («from: string, to: string¦to: string, from: string») => string }
        export class Bank implements Ledger { move(«from: string, to: string¦to: string, from: string») { return from + to; } }`,
      'app/use.ts': lines(
        "import { Bank, type Ledger } from '@acme/lib';",
        "export const run = (ledger: Ledger) => ledger.move(‹'a', 'b'¦'b', 'a'›) + new Bank().move(‹'c', 'd'¦'d', 'c'›);",
        'export const fake: Ledger = { move: (‹from, to¦to, from›) => to + from };',
      ),
    }));

  test('are drafted for a prop, and left where a function has changed in step with the type', async () => {
    await expectCarried(
      {
        'lib/index.ts': `export interface Props { onMove: («from: number, to: number¦to: number, from: number») => void }
          export const List = (props: Props) => null;
          export const log = («from: number, to: number¦to: number, from: number») => from - to;`,
        'app/page.tsx': lines(
          "import { List, log } from '@acme/lib';",
          'export const first = <List onMove={(‹a, b¦b, a›) => a - b} />;',
          'export const second = <List onMove={log} />;',
        ),
      },
      { grade: 'drafted' },
    );
  });

  test('are swapped for a function that shares its name with a namespace', () =>
    expectCarried({
      'lib/index.ts': lines(
        'export function gap(«late: number, early: number¦early: number, late: number») { return late - early; }',
        'export namespace gap { export const none = 0; }',
      ),
      'app/use.ts': caller('gap(‹1, 2¦2, 1›);'),
    }));

  test('are swapped before further arguments, and drafted for a function that a hook returns', async () => {
    await expectCarried({
      'lib/index.ts':
        'export const log = («at: string, text: string¦text: string, at: string», ...more: number[]) => at + text + more;',
      'app/use.ts': "import { log } from '@acme/lib';\nlog(‹'a', 'b'¦'b', 'a'›, 1, ...[2]);",
    });
    await expectCarried(
      {
        'lib/index.ts':
          'export function useList() { const move = («from: number, to: number¦to: number, from: number») => to - from; return { move }; }',
        'app/use.ts': "import { useList } from '@acme/lib';\nconst { move } = useList();\nmove(‹1, 2¦2, 1›);",
      },
      { grade: 'drafted' },
    );
  });

  test('keep a function that is handed on from getting more arguments', () =>
    expectCarried(
      {
        'lib/index.ts':
          'export const parse = (text: string, radix = 10) => parseInt(text, radix);\n«export const toInt = (text: string) => parse(text);¦»',
        'app/use.ts': "import { ‹toInt¦parse› } from '@acme/lib';\n['1'].map(‹toInt¦(text) => parse(text)›);",
      },
      { grade: 'drafted' },
    ));

  test('are gathered in the layout that they have', () =>
    expectCarried({
      'lib/index.ts': FETCH,
      'app/use.ts': lines(
        "import { load, type Tuning } from '@acme/lib';",
        'declare const key: string, tuning: Tuning;',
        'load(‹key¦{ key }›);',
        "load(‹'a', 2, tuning¦{ key: 'a', page: 2, ...tuning }›);",
        "load(‹'a', 2, {}¦{ key: 'a', page: 2 }›);",
        'load(‹key, 2, {\n  retries: 1,\n}¦{\n  key,\n  page: 2,\n  retries: 1,\n}›);',
        'load(‹\n  key, // why\n  2,\n¦{\n  key, // why\n  page: 2,\n}›);',
      ),
    }));

  test('follow a wrapper that only forwards', () =>
    expectCarried({
      'lib/index.ts': `export const span = (range: { from: number; to: number }) => range.to - range.from;
        «export const gap = (to: number, start: number) => span({ from: start, to });¦»`,
      'app/use.ts': "import { ‹gap¦span› } from '@acme/lib';\n‹gap(2, 1)¦span({ to: 2, from: 1 })›;",
    }));
});

test('a function that became async is awaited as far as its callers can follow, and listed elsewhere', async () => {
  const left = await expectCarried(
    {
      'lib/index.ts': 'export «¦async »function load() { return [1]; }',
      'app/first.ts': lines(
        "import { load } from '@acme/lib';",
        'export ‹¦async ›function count(): ‹number¦Promise<number>› { return ‹load()¦(await load())›.length; }',
        'export const handedOn = () => load().length;',
        'export const inCallback = () => [0].map(() => load().length);',
        'export const handled = async () => { const later = load(); void load(); await later; return load().then(String); };',
      ),
      'app/second.ts': lines(
        "import { count, handedOn } from './first';",
        'export const show = ‹¦async ›() => `${‹¦await ›count()} items`;',
        'export const counts = [0].map(handedOn);',
      ),
    },
    { grade: 'drafted' },
  );
  expect(left).toEqual(['app/first.ts:3', 'app/first.ts:4']);
});

describe('a move', () => {
  const CLIP = 'export const clip = (text: string) => text.slice(0, 20);';
  const MOVED = {
    'lib/index.ts': `export const zero = 0;\n«${CLIP}¦»`,
    'text/index.ts': `export const space = ' ';\n«¦${CLIP}»`,
  };

  test('splits, joins and replaces imports', () =>
    expectCarried({
      ...MOVED,
      'text/project.json': '{}',
      'lib/index.ts': `‹¦import { clip } from '@acme/text';\n›export const zero = clip('');\n«${CLIP}¦»`,
      'app/split.ts': "import { ‹clip, ¦›zero } from '@acme/lib';‹¦\nimport { clip } from '@acme/text';›\n",
      'app/join.ts': "‹import { clip } from '@acme/lib';\n¦›import { space‹¦, clip› } from '@acme/text';\n",
      'app/whole.ts': "import ‹* as lib from '@acme/lib'¦{ clip } from '@acme/text'›;\n‹lib.¦›clip('');",
      'app/notes.ts':
        "import {\n  zero, // none‹\n  // cuts\n  clip, // short¦›\n} from '@acme/lib';‹¦\n// cuts\n// short\nimport { clip } from '@acme/text';›",
      'app/path.ts': "export { clip } from '../‹lib¦text›/index.js';",
    }));

  test('reaches a call that loads nothing else from the module', async () => {
    const left = await expectCarried({
      ...MOVED,
      'text/project.json': '{}',
      'app/load.ts': lines(
        'declare const vi: any, require: any;',
        'export async function load() {',
        "  { const { clip } = await import('@acme/‹lib¦text›'); }",
        "  { const { clip: cut }: typeof import('@acme/‹lib¦text›') = await vi.importActual('@acme/‹lib¦text›'); }",
        "  { const { clip }: Record<string, unknown> = await vi.importActual('@acme/‹lib¦text›'); }",
        "  { const { clip } = await vi.importActual<Lib>('@acme/‹lib¦text›'); }",
        "  { const { clip } = await vi.importActual<typeof import('@acme/‹lib¦text›')>('@acme/‹lib¦text›'); }",
        "  require('@acme/‹lib¦text›').clip('');",
        '  { const { clip } = require(`@acme/‹lib¦text›`); }',
        "  { const { clip = require('@acme/lib').zero } = require('@acme/‹lib¦text›'); }",
        '}',
      ),
      'app/both.ts': "export const load = async () => { const { clip, zero } = await import('@acme/lib'); };",
    });
    expect(left).toEqual(['app/both.ts:1']);
  });

  test('lists no import that the branch has updated to a new entry', async () => {
    const paths = '"@acme/lib": ["./lib/index.ts"]«¦, "@acme/cuts": ["./text/index.ts"]»';
    const left = await expectCarried({
      ...MOVED,
      'tsconfig.json': `{ "compilerOptions": { "module": "esnext", "moduleResolution": "bundler", "types": [], "paths": { ${paths} } } }`,
      'app/use.ts': "import { «clip, ¦»zero } from '@acme/lib';\n«¦import { clip } from '@acme/cuts';\n»",
    });
    expect(left).toEqual([]);
  });

  test("leaves a package's namesake alone, and does not list it", async () => {
    const left = await expectCarried({
      ...MOVED,
      'app/use.ts': "import { clip } from 'other';\nimport * as other from 'other';\nother.clip;",
      'app/node_modules/other/index.d.ts': 'export declare const clip: number;',
    });
    expect(left).toEqual([]);
  });

  test('of a file reaches every kind of import, and its own', () => {
    const text = "import { zero } from '‹.¦..›/zero';\nexport const one = zero + 1;";
    return expectCarried({
      'lib/zero.ts': 'export const zero = 0;',
      'lib/one.ts': `«${text.replace('‹.¦..›', '.')}¦»`,
      'lib/numbers/first.ts': `«¦${text}»`,
      'lib/index.ts': "export * from './‹one¦numbers/first›';",
      'lib/one.spec.ts': lines(
        "import * as whole from './‹one¦numbers/first›';",
        "import { one } from './‹one¦numbers/first›';",
        "jest.mock('./‹one¦numbers/first›');",
        "void import('./‹one¦numbers/first›');",
      ),
      'app/use.ts': "import { one } from '@acme/lib';",
    });
  });

  test('between packages that were never built brings the dependency and the reference', () => {
    const json = (value: object) => JSON.stringify(value, null, 2);
    const describePackage = (name: string) => ({
      [`${name}/package.json`]: json({
        name: `@acme/${name}`,
        exports: { '.': { types: './dist/index.d.ts' } },
      }),
      [`${name}/tsconfig.lib.json`]: json({ compilerOptions: { ...OPTIONS, composite: true } }),
    });
    const config = (...names: string[]) =>
      json({
        compilerOptions: OPTIONS,
        references: names.map((name) => ({ path: `../${name}/tsconfig.lib.json` })),
      });
    const manifest = (...names: string[]) =>
      `\ufeff${json({ dependencies: Object.fromEntries(names.map((name) => [`@acme/${name}`, 'workspace:*'])) })}`;
    const library = (more: object) => json({ name: '@acme/lib', types: './dist/index.d.ts', ...more });
    return expectCarried(
      {
        'tsconfig.json': '',
        ...describePackage('lib'),
        ...describePackage('text'),
        'lib/src/index.ts': `export const zero = 0;\n«export * from './clip';¦»`,
        'lib/src/clip.ts': `«${CLIP}¦»`,
        'lib/src/title.ts': "import { clip } from '‹./clip¦@acme/text›';",
        'lib/package.json': `‹${library({})}¦${library({ dependencies: { '@acme/text': '*' } })}›`,
        'text/src/index.ts': "export * from './clip';",
        'text/src/clip.ts': `«¦${CLIP}»`,
        'app/package.json': `‹${manifest('lib')}¦${manifest('lib', 'text')}›`,
        'app/tsconfig.json': `‹${config('lib')}¦${config('lib', 'text')}›`,
        'app/use.ts': "import { clip } from '@acme/‹lib¦text›';",
      },
      { links: { 'node_modules/@acme/lib': 'lib' } },
    );
  });
});

describe("an upgraded package's declarations", () => {
  const MANIFEST = { 'node_modules/money/package.json': '{ "name": "money", "types": "index.d.ts" }' };

  test('give drafts', () =>
    expectCarried(
      {
        ...MANIFEST,
        'node_modules/money/index.d.ts':
          'export declare function «show¦format»(cents: number, options?: { «digits¦places»: number }): string;',
        'app/use.ts': "import { ‹show¦format› } from 'money';\n‹show¦format›(1, { ‹digits¦places›: 2 });",
      },
      { grade: 'drafted' },
    ));

  test('may have each symbol once for each format, and under two names', () => {
    const declaration = 'export declare const show: (cents: number) => string;';
    return expectCarried(
      {
        'node_modules/money/package.json': '{ "name": "money", "types": "«mjs¦esm»/index.d.ts" }',
        'node_modules/money/cjs/index.d.ts': `«${declaration} export default show;¦»`,
        'node_modules/money/mjs/index.d.ts': `«${declaration} export default show;¦»`,
        'node_modules/money/esm/index.d.ts': `«¦${declaration}»`,
        'app/use.ts': "import ‹show¦{ show }› from 'money';",
      },
      { grade: 'drafted' },
    );
  });

  test('prove a name that forwarded to the new one', () =>
    expectCarried({
      ...MANIFEST,
      'node_modules/money/index.d.ts': `export declare function format(cents: number): string;
        «/** @deprecated */ export declare const show: typeof format;¦»`,
      'app/use.ts': "import { ‹show¦format› } from 'money';",
    }));
});
