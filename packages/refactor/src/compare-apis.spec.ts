import { gradeChanges, openWorkspace } from '../../../tools/testing/refactoring';
import { compareApis } from './compare-apis';
import { isRefactoring } from './model/change';

const gradeOf = async (library: string, more = {}) =>
  Object.values(await gradeChanges({ 'lib/index.ts': library, ...more }));

describe('the changes are named', () => {
  test.each([
    ['`sum` was renamed to `total`', 'export const «sum¦total» = (a: number, b: number) => a + b;'],
    ['`Row` was renamed to `Line`', 'export type «Row¦Line» = { id: number };'],
    ['`Busy` was renamed to `Working`', "export enum State { Idle = 'idle', «Busy¦Working» = 'busy' }"],
    ['`sum` became the named export `sum`', 'export «default ¦»function sum(a: number) { return a; }'],
    [
      '`sum` became the default export',
      'function sum(a: number) { return a; }\nexport «{ sum }¦default sum»;',
    ],
    [
      'the default export of lib/index.ts became the named export `twice`',
      'export «default¦const twice =» (a: number) => a * 2;',
    ],
    [
      '`gap` takes its arguments in another order',
      'export const gap = («a: number, b: number¦b: number, a: number») => a - b;',
    ],
    [
      '`gap` was renamed to `span` and takes its arguments in an object',
      'export function «gap(a: number, b = 1)¦span({ a, b = 1 }: { a: number; b?: number })» { return a - b; }',
    ],
    [
      '`sum` was replaced by `total`',
      `«¦export const total = (a: number, b: number) => a + b;
      /** @deprecated */»
      export const sum = «(a: number, b: number) => a + b¦total»;`,
    ],
  ])('%s', async (title, library) => {
    expect(await gradeChanges({ 'lib/index.ts': library })).toEqual({ [title]: 'proved' });
  });

  test('a file that has moved is one change', async () => {
    const text = 'export const one = 1;\nexport const two = 2;';
    expect(await gradeChanges({ 'lib/a.ts': `«${text}¦»`, 'lib/b.ts': `«¦${text}»` })).toEqual({
      'lib/a.ts was moved to lib/b.ts': 'proved',
    });
  });

  test('a component may be renamed with its file and its props', async () => {
    const write = (name) =>
      `export interface ${name}Props { label: string }\nexport const ${name} = ({ label }: ${name}Props) => <b>{label}</b>;`;
    const grades = await gradeChanges({
      'lib/Btn.tsx': `«${write('Btn')}¦»`,
      'lib/Button.tsx': `«¦${write('Button')}»`,
    });
    expect(Object.values(grades)).toEqual(['proved', 'proved', 'proved']);
  });

  test('what is no refactoring is told of the innermost declaration', async () => {
    const library = `export interface Order { id: «number¦string»; «note: Date;¦» done: boolean; «¦currency: 'EUR'» }
      export «¦async »function load(): «number¦Promise<number>» { return 1; }
      export function mended(): number { return «1¦2»; }`;
    expect(await gradeChanges({ 'lib/index.ts': library })).toEqual({
      '`Order.id` has changed': 'changed',
      '`Order.note` was removed': 'removed',
      '`Order.currency` was added': 'added',
      '`load` became async': 'became-async',
    });
  });
});

describe('a change is proved', () => {
  test.each([
    [
      "for a value that spells its member's name, by a use",
      "export enum State { «Busy = 'busy'¦Working = 'working'» }\nexport const first = () => State.«Busy¦Working»;",
    ],
    [
      'for a message that has the name',
      "export function «sum¦total»(): never { throw new Error('«sum¦total»: empty'); }",
    ],
    [
      'for a class that has gained a method',
      'export class «Cart¦Basket» { lines = 0; size() { return this.lines; } «¦clear() {}» }',
    ],
    [
      'for the fields of a constructor',
      'export class Box { constructor(«public w: number, public h: number¦public h: number, public w: number») {} }',
    ],
    [
      'by a use of the field',
      'export const show = (item: { «price¦cost»: number }) => item.«price¦cost» / 100;',
    ],
    [
      'whatever the layout, the comments and the locals',
      `export function «sum¦total»(«xs¦values»: number[]) {
        «return xs.reduce((a, b) => a + b, 0)¦// Adds up.
        return (values.reduce(
          (left, right) => left + right,
          0,
        ));»
      }`,
    ],
    [
      'beside a change that does not bear on it',
      `export const show = (item: { «price¦cost»: number }) => item.«price¦cost» / 100;
      export const tax = (net: number): number => net * «0.19¦0.2»;`,
    ],
    [
      'for a prop that is taken apart',
      'export const label = ({ «text¦title» }: { «text¦title»: string }) => «text¦title».trim();',
    ],
    [
      'for a method beside one that was added',
      'export class Cart { lines = 0; «size¦count»() { return this.lines; } «¦clear() { this.lines = 0; }» }',
    ],
    [
      'for options that are read from a named type',
      `«¦export interface Options { to: string; retries?: number }»
      export function send(«to: string, retries = 2¦options: Options») { «¦const { to, retries = 2 } = options;» return to + retries; }`,
    ],
    [
      'with its own callers and tests updated',
      `export const gap = («a: number, b: number¦b: number, a: number») => a - b;
      export const late = (due: number, paid: number): number => gap(«paid, due¦due, paid»);`,
    ],
  ])('%s', async (_, library) => {
    expect((await gradeOf(library)).filter((grade) => grade !== 'added')).toEqual(['proved']);
  });
});

describe('a change is only a draft', () => {
  test.each([
    ['no-code', 'export interface Panel { «shown¦folded»: boolean }'],
    [
      'code-differs',
      'const join = (a: string) => `${a}« ¦»!`;\nexport const «greet¦hail» = (name: string) => join(name);',
    ],
    [
      'no-code',
      'export const copy = (p: { «shown¦folded»: boolean }): unknown => ({ «shown: p.shown¦folded: p.folded» });',
    ],
    ['no-code', 'export interface Clock { gap(«a: Date, b: Date¦b: Date, a: Date»): number }'],
    [
      'names-differ',
      'export const read = (o: { «waitSeconds¦waitMs»: number }): number => o.«waitSeconds¦waitMs»;',
    ],
    ['names-differ', 'export const «isValid¦isInvalid» = (text: string) => text.length > 0;'],
    ['callers-differ', 'export const ms = (o: { «wait¦delay»: number }): number => o.«wait * 1000¦delay»;'],
    [
      'callers-differ',
      'export const isOn = (o: { «shown¦folded»: boolean }): boolean => «o.shown¦!o.folded»;',
    ],
    [
      'code-differs',
      'export const «wait¦pause» = (time: number, unit: string): string => unit + time * «1000¦1»;',
    ],
    [
      'code-differs',
      'export const «wait¦pause» = (a: number, b: number, c: number): number => «(a + b) * c¦a + b * c»;',
    ],
    [
      'code-differs',
      'export const cut = («text: string, most = 20¦{ text, most = 30 }: { text: string; most?: number }») => text + most;',
    ],
    [
      'code-differs',
      'const scale = (time: number) => time * «1000¦1»;\nexport const «wait¦pause» = (time: number) => scale(time);',
    ],
    [
      'code-differs',
      `export class Timer {
        time: number;
        constructor(options: { «wait¦delay»: number }) { this.time = options.«wait¦delay»; }
        read(): number { return this.time * «1000¦1»; }
      }`,
    ],
    [
      'code-differs',
      `const read = (options: { «wait¦delay»: number }) => options.«wait¦delay»;
      export const start = (given: never): number => read(given) * «1000¦1»;`,
    ],
    [
      'code-differs',
      "import { round } from './«up¦down»';\nexport const «price¦cost» = (cents: number) => round(cents);",
    ],
    [
      'code-differs',
      'export function read(s: number) { const t = s«¦ * 1000»; return { «wait¦delay»: t }; }',
    ],
    ['no-code', "export enum Role { Admin = 'admin', «Guest = 'guest'¦Owner = 'owner'» }"],
    ['no-code', "export const «ADD = 'ADD'¦DROP = 'DROP'»;"],
    ['code-differs', "export const «users¦orders» = (id: string) => fetch('/api/«users¦orders»/' + id);"],
    ['code-differs', "export const «bump¦step» = (a: number, b: number) => a + b + «1¦'1'»;"],
    ['code-differs', 'export const pair = <«A, B¦B, A»>(«a: A, b: B¦b: B, a: A») => [a, b];'],
    [
      'code-differs',
      'export const sleep = (n: number): number => n« * 1000¦»;\n«export const wait = (n: number) => sleep(n);¦»',
    ],
    [
      'names-differ',
      'export const poll = («url: string, seconds: number¦{ url, ms }: { url: string; ms: number }») => url + «seconds¦ms»;',
    ],
    [
      'names-differ',
      'export const url = (o: { /** In «seconds¦milliseconds». */ «wait¦delay»: number }) => `?t=${o.«wait¦delay»}`;',
    ],
    [
      'several-fit',
      'export const «sum¦total» = (a: number) => a + 1;\n«¦export const next = (a: number) => a + 1;»',
    ],
    ['several-fit', 'export const gap = («a: number, b: number¦x: number, y: number») => «a - b¦y - x»;'],
  ])('%s: %s', async (doubt, library) => {
    expect((await gradeOf(library)).filter((grade) => grade !== 'changed')).toEqual([doubt]);
  });

  test('if a helper in another file has changed', async () => {
    const grades = await gradeOf(
      "import { scale } from './between';\nexport const «wait¦pause» = (time: number) => scale(time);",
      {
        'lib/between.ts':
          "import { FACTOR } from './units';\nexport const scale = (time: number) => time * FACTOR;",
        'lib/units.ts': 'export const FACTOR: number = «1000¦1»;',
      },
    );
    expect(grades[0]).toBe('code-differs');
  });

  const WAIT = "import { scale } from './units';\nexport const «wait¦pause» = (time: number) => scale(time);";
  test.each([
    [
      "a method of another's type has changed",
      {
        'lib/index.ts': 'export const «floor¦ceil» = (x: number) => Math.«floor¦ceil»(x) / 100;',
        'app/use.ts': 'floor;',
      },
    ],
    [
      'a helper has changed behind another name',
      {
        'lib/units.ts': "export { grow as scale } from './grow';",
        'lib/grow.ts': 'export const grow = (n: number): number => n« * 9¦»;',
      },
    ],
    ['a helper comes from elsewhere', { 'lib/units.ts': "export { scale } from './«first¦second»';" }],
    [
      'the data of a helper have changed',
      {
        'lib/units.ts': "import data from './data.json';\nexport const scale = (n: number) => n * data;",
        'lib/data.json': '«1000¦1»',
      },
    ],
    [
      'what an index renames has changed',
      {
        'lib/index.ts': "export { grow as «wait¦pause» } from './grow';",
        'lib/grow.ts': 'export const grow = (n: number): number => n« * 9¦»;',
      },
    ],
    [
      'a path leads to another file after a move',
      {
        'lib/index.ts': `«${WAIT.replace('«wait¦pause»', 'wait')}¦»`,
        'lib/slow/index.ts': `«¦${WAIT.replace('«wait¦pause»', 'wait')}»`,
        'lib/slow/units.ts': 'export const scale = Math.abs;',
      },
    ],
  ])('if %s', async (_, files) => {
    expect((await gradeChanges({ 'lib/index.ts': WAIT, ...files }).then(Object.values))[0]).toBe(
      'code-differs',
    );
  });

  test("if the library's tests have changed in another way", async () => {
    const grades = await gradeOf('export const read = (o: { «wait¦delay»: number }) => o.«wait¦delay»;', {
      'lib/index.spec.ts': "test('reads', () => { expect(read({ «wait: 5¦delay: 5000» })).toBeDefined(); });",
    });
    expect(grades).toEqual(['callers-differ']);
  });
});

test.each([
  ['a body that was mended', 'export const gap = (a: number, b: number): number => «a - b¦b - a»;'],
  [
    'parameters that only swap their names',
    'export const gap = («a: number, b: number¦b: number, a: number»): number => «a - b¦b - a»;',
  ],
  ['a parameter that is renamed', 'export const twice = («a¦value»: number): number => «a¦value» * 2;'],
  [
    'an id that becomes the thing itself',
    'export const link = («id: string¦user: User»): string => «id¦user.id»;\ninterface User { id: string; name: string }',
  ],
  [
    'two candidates with nothing between them',
    '«export const gone = (a: number) => a;¦»\nexport const kept = 1;\n«¦export const x = 0;\nexport const first = (a: number) => a;\nexport const y = 0;\nexport const second = (a: number) => a;»',
  ],
])('no refactoring is seen in %s', async (_, library) => {
  expect((await gradeOf(library)).filter((grade) => !['changed', 'removed'].includes(grade))).toEqual([]);
});

test("a package's default export is not taken for a class that has its old local name", async () => {
  const { workspace } = openWorkspace({});
  const installed = { name: 'kit', folder: 'node_modules/kit' };
  const files = [
    {
      path: 'node_modules/kit/index.d.ts',
      before: 'declare const Kit: Maker;\nexport default Kit;\nexport declare function open(): 1;',
      after: 'export class Kit {}\ndeclare const kit: Maker;\nexport default kit;',
    },
    { path: 'node_modules/kit/moved.d.ts', after: 'export declare function open(): 1;' },
  ];
  const changed = new Map(files.map((file) => [file.path, { ...file, installed }]));
  const changes = await compareApis({ ...workspace, changed }, { names: new Set(['Kit', 'kit', 'open']) });
  expect(changes.filter(isRefactoring)).toEqual([]);
});

test('a name that takes the place of another in lists of exports is no rename for that alone', async () => {
  const list = (from) => `export {\n  «sum¦listTags»,\n} from '${from}';`;
  const changes = await gradeChanges({
    'lib/code.ts':
      '«export function sum(a: number, b: number) { return a + b; }¦export function listTags(text: string) { return text.split(" ").filter(Boolean); }»',
    'lib/index.ts': list('./code'),
    'lib/all.ts': list('./index'),
  });
  expect(changes).toEqual({ '`sum` was removed': 'removed' });
});
