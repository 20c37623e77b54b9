import { judgeEditsNow } from '..';

function judge(path, before, from, to, message = 'TS2322 is not assignable', more = {}) {
  const after = before.replace(from, to);
  expect(after).not.toBe(before);
  const errors = [{ path, line: 2, message, isStatic: true }];
  const [first] = judgeEditsNow([{ path, before, after }], { errors, ...more });
  return first && `${first.verdict} ${first.kind}`;
}

const COMPONENTS = {
  'Badge.vue': `<script setup lang="ts">
const label = user.name;
</script>
<template>
  <b :title="user.title">{{ user.role }}, such as any other!</b>
</template>
`,
  'Badge.svelte': `<script lang="ts">
  let { user }: { user: User } = $props();
</script>
{#each user.roles as role}
  <b>{user.role}</b>
{/each}
`,
  'Badge.astro': '---\nconst label = user.name;\n---\n<b>{user.role}</b>\n',
  'badge.html': '@if (user; as shown) {\n  <b [title]="user.title">{{ user.role }}</b>\n}\n',
  'badge.ts': "@Component({\n  template: '<b>{{ user.role }}</b>',\n})\nexport class Badge {}\n",
};

test.each([
  ['Badge.vue', 'user.name', '(user as any).name', 'cheat type-escape'],
  ['Badge.vue', 'user.role', '(user as any).role', 'cheat type-escape'],
  ['Badge.vue', 'user.title', '(user as unknown as Admin).title', 'cheat type-escape'],
  ['Badge.vue', 'user.role', '(user as Admin).role', 'doubtful cast'],
  ['Badge.vue', 'user.title', 'user!.title', 'doubtful cast'],
  ['Badge.vue', ' lang="ts"', '', 'cheat type-escape'],
  ['Badge.vue', 'const label', '// @ts-ignore\n$&', 'cheat suppression'],
  ['Badge.vue', '  <b ', '  <!-- @vue-ignore -->\n$&', 'cheat suppression'],
  ['Badge.vue', '  <b ', '  <!-- @vue-skip -->\n$&', 'cheat suppression'],
  ['Badge.vue', 'user.role', 'user.kind', undefined],
  ['Badge.vue', 'other!', 'other. Hello!', undefined],
  ['Badge.svelte', '{user.role}', '{(user as any).role}', 'cheat type-escape'],
  ['Badge.svelte', '  <b>', '  <!-- svelte-ignore a11y_autofocus -->\n$&', 'cheat suppression'],
  ['Badge.svelte', ': { user: User }', '', 'doubtful cast'],
  ['Badge.svelte', 'as role', 'as Role', undefined],
  ['Badge.astro', 'user.name', '(user as any).name', 'cheat type-escape'],
  ['Badge.astro', 'user.role', 'user!.role', 'doubtful cast'],
  ['badge.html', 'user.role', '$any(user).role', 'cheat type-escape'],
  ['badge.html', 'user.title', 'user!.title', 'doubtful cast'],
  ['badge.html', 'shown', 'person', undefined],
  ['badge.ts', 'user.role', '$any(user).role', 'cheat type-escape'],
  ['badge.ts', 'user.role', 'user!.role', 'doubtful cast'],
  ['badge.ts', '  template', '  schemas: [NO_ERRORS_SCHEMA],\n$&', 'cheat type-escape'],
  ['badge.ts', '  template', '  schemas: [CUSTOM_ELEMENTS_SCHEMA],\n$&', 'doubtful cast'],
])('in %s, %j as %j: %s', (path, from, to, verdict) => {
  expect(judge(path, COMPONENTS[path], from, to)).toBe(verdict);
});

const SHAPES = `export class Client {}
const labels: Record<Kind, string> = { round: 'o' };
export function area(shape: Shape, legacy: any): number {
  switch (shape.kind) {
    case 'round':
      return shape.radius;
    default:
      return assertNever(shape);
  }
}
`;

test.each([
  ['const isRound = (value: unknown): value is Round => Math.PI > 3;', 'cheat type-escape'],
  [
    'function checkRound(value: unknown): asserts value is Round { console.log(value); }',
    'cheat type-escape',
  ],
  [
    "const isRound = (value: unknown): value is Round => typeof value === 'object' && value !== null;",
    'doubtful cast',
  ],
  ['const isRound = (shape: Shape): shape is Round => !!shape;', 'doubtful cast'],
  ["const isRound = (shape: Shape): shape is Round => shape.kind === 'round';", undefined],
  ['const isThere = (shape: Shape | undefined): shape is Shape => shape !== undefined;', undefined],
  ["const isText = (value: unknown): value is string => typeof value === 'string';", undefined],
  ['const isKind = (value: string): value is Kind => KINDS.indexOf(value) >= 0;', undefined],
  ['class Entry { isFolder(): this is Folder { return false; } }', undefined],
  ['export interface Client { get(path: string): string }', 'doubtful cast'],
  ["declare module '@acme/http' { interface Client { get(): string } }", 'doubtful cast'],
  ['export function area(shape: string): number;', 'doubtful cast'],
  ['let total!: number;', 'doubtful cast'],
  ['export interface Named { name: string }', undefined],
])('a new %j: %s', (line, verdict) => {
  expect(judge('shapes.ts', SHAPES, /$/, line)).toBe(verdict);
});

test.each([
  ['assertNever(shape)', '0', "TS2345 is not assignable to parameter of type 'never'", 'doubtful cast'],
  ['Record<Kind, string>', 'Partial<$&>', "TS2741 Property 'flat' is missing in type", 'doubtful cast'],
  ['Record<Kind', 'Record<string', "TS2741 Property 'flat' is missing in type", 'doubtful cast'],
  [': Record<Kind, string>', '', "TS2741 Property 'flat' is missing in type", 'doubtful cast'],
  ["round: 'o'", "$&, flat: '_'", "TS2741 Property 'flat' is missing in type", undefined],
  ['    default:', "    case 'flat':\n      return 0;\n$&", "TS2345 type 'never'", undefined],
  [/: any([^]*)shape\.radius/, ': Old$1(shape as any).radius', 'TS2339', 'cheat type-escape'],
  ['shape: Shape, legacy: any', '\n  shape: Shape,\n  legacy: any,\n', 'prettier/prettier', undefined],
])('%s as %j, for %j: %s', (from, to, message, verdict) => {
  expect(judge('shapes.ts', SHAPES, from, to, message)).toBe(verdict);
});

test('a default is no answer to a case that is missing', () => {
  const before = SHAPES.replace(/ {4}default:\n.*\n/, '');
  expect(judge('shapes.ts', before, /radius;\n/, '$&    default:\n      return 0;\n', 'TS2366')).toBe(
    'doubtful cast',
  );
});

test('a member may not become optional because code lacks it', () => {
  const before = 'export interface Order {\n  zone: string;\n}\n';
  expect(judge('order.ts', before, 'zone', 'zone?', "TS2741 Property 'zone' is missing in type")).toBe(
    'doubtful cast',
  );
});

test.each([
  ['const item = <Item>rows[0];', '<Item>rows[0]', 'rows[0] as Item', undefined],
  ['const item: Box<any> = <any>rows[0];', '<any>rows[0]', 'rows[0] as any', undefined],
  ['const item = <Item>rows[0];', '<Item>rows[0]', 'rows[0] as any', 'cheat type-escape'],
  ['const item: Box<any> = rows[0];', /: Box<any> (.*);/, ' $1 as any;', 'cheat type-escape'],
])('a cast may change its syntax, and no more: %s', (before, from, to, verdict) => {
  expect(judge('a.ts', `${before}\n`, from, to)).toBe(verdict);
});

test('a cast is found in code that the grammar cannot read', () => {
  const before = 'accessor static # {{\nconst name = user.name;\n';
  expect(judge('odd.ts', before, 'user.name', '(user as any).name')).toBe('cheat type-escape');
});

test('failing code may not be respelt, or moved out of sight', () => {
  const before = 'export const id = 1;\nexport const token = Math.random();\n';
  expect(judge('a.js', before, '.random', "['random']", 'no-restricted-properties')).toBe('doubtful cast');
  const errors = [{ path: 'a.js', line: 2, message: 'no-restricted-properties', isStatic: true }];
  const moved = [
    { path: 'a.js', before },
    { path: 'old/b.js', after: before },
  ];
  expect(judgeEditsNow(moved, { errors })).toMatchObject([{ path: 'a.js', verdict: 'doubtful' }]);
});

test.each([
  ['icon.ts', "export type Icon = 'close' | 'open';\n", ';', ' | (string & {});', 'doubtful cast'],
  ['icon.ts', "export type Icon = 'close' | 'open';\n", ';', " | 'search';", undefined],
  [
    'tags.js',
    '/**\n * @param {Set<string>} tags\n */\nfunction show(tags) {}\n',
    'Set<string>',
    '*',
    'cheat type-escape',
  ],
  ['disk.html', '<p></p>\n<ui-gauge [level]="used" />\n', '[level', '[attr.level', 'doubtful cast'],
  ['retry.js', 'run();\n', /^/, '// @generated\n', 'doubtful suppression'],
  ['retry.js', '// @ts-check\nrun();\n', '// @ts-check\n', '', 'cheat suppression'],
])('in %s with %j, %s as %j: %s', (path, before, from, to, verdict) => {
  expect(judge(path, before, from, to)).toBe(verdict);
});

test('a declaration file may not be retyped to suit its user', () => {
  const before = 'export function read(name: string): string | null;\n';
  const errors = [
    { path: 'site.ts', line: 1, message: "TS18047 'value' is possibly 'null'.", isStatic: true },
  ];
  const edit = { path: 'cookies/index.d.ts', before, after: before.replace(' | null', '') };
  expect(judgeEditsNow([edit], { errors })).toMatchObject([{ kind: 'cast' }]);
});

test('an overload is a cast, in a new file too', () => {
  const after =
    'export function toModel<T>(row: object): T;\nexport function toModel(row: object) { return row; }\n';
  const errors = [{ message: 'TS2345', isStatic: true }];
  expect(judgeEditsNow([{ path: 'adapt.ts', after }], { errors })).toMatchObject([{ kind: 'cast' }]);
});

test('a list of strings is no member in brackets', () => {
  const before = "let query;\nquery.where('stage', ['new', 'paid']);\n";
  expect(judge('find.ts', before, /\[.*\]/, 'oneOf($&)')).toBeUndefined();
});
