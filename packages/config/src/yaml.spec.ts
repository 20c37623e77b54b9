import { parseYaml } from './yaml';

const parse = (text) => parseYaml(text, 'a.yaml');

test.each([
  ['comments and blank lines', '# Ours.\n\nrun: make # all\n\n'],
  ['the marks of a document', '---\nrun: make\n...\n'],
  ['single quotes', "'run': 'make'"],
  ['double quotes', '"run": "make"'],
  ['the form of JSON', '{ "run": "make" }'],
  ['spaces at the ends of lines', 'run: make   \n'],
  ['indentation throughout', '    run: make\n'],
  ['a byte order mark and CRLF', '\ufeffrun: make\r\n'],
])('YAML may have %s', (_, text) => expect(parse(text).data).toEqual({ run: 'make' }));

test('an empty file has null as its data', () => expect(parse('# Nothing.\n').data).toBeNull());

test('a merge key copies the keys of an anchor', () =>
  expect(parse('a: &base { x: 1, y: 1 }\nb: { <<: *base, y: 2 }').data.b).toEqual({ x: 1, y: 2 }));

test.each(['no', 'on', '2024-01-02'])('the bare value %s is text', (word) =>
  expect(parse(`a: ${word}`).data.a).toBe(word),
);

describe('a number that is passed on', () => {
  test.each(['1.10', '007', '0x1F', '1e3', '12345678901234567890'])('keeps the spelling %s', (spelling) =>
    expect(parse(`env: { A: ${spelling} }`).data.env.A).toBe(spelling),
  );

  test("keeps its spelling as an input's default", () =>
    expect(parse('inputs: { node: { default: 20.10 } }').data.inputs.node.default).toBe('20.10'));

  test('keeps its spelling through an alias', () =>
    expect(parse('version: &version 1.10\nenv: { A: *version }').data.env.A).toBe('1.10'));

  test('stays a number if that loses nothing', () => expect(parse('env: { A: 3 }').data.env.A).toBe(3));
});

test('any other number is read as a number', () => expect(parse('usd: 1.50').data.usd).toBe(1.5));

test.each([
  ['a tab as indentation', 'a:\n\tb: 1', /^a.yaml:2: .*Indent with spaces\.$/],
  ['a repeated key', 'a: 1\na: 2', /^a.yaml:2: .*Keep one of the two\.$/],
  ['two documents', 'a: 1\n---\na: 2', /^a.yaml:2: .*Keep one workflow in a file\.$/],
  ['a colon in a bare value', 'a: 1\nrun: echo a: b', /^a.yaml:2: .*put it in quotes/],
  ['a bare value that starts with "!"', 'if: !failed', /^a.yaml:1: .*starts with "!" needs quotes\.$/],
  ['a bare glob', 'a: 1\nfiles: *.ts', /^a.yaml:2: .*starts with "\*" needs quotes\.$/],
  ['a Markdown fence', '```yaml\na: 1\n```', /^a.yaml:1: .*Remove the Markdown fence/],
  ['a no-break space', 'a: 1\nb:\u00a02\nc: 3', /^a.yaml:2: .*no-break space/],
  ['a bare expression between braces', 'a: { b: ${{ x }} }', /^a.yaml:1: .*needs quotes\.$/],
  ['a quote that is never closed', 'a: 1\nb: "open\n\n\n', /^a.yaml:2: .*Check the quotes/],
  ['an alias within its own anchor', 'a: &a [*a]', /^a.yaml:1: its aliases are circular/],
  ['very deep nesting', '['.repeat(20_000), /^a.yaml:1: it nests more than 200 deep\.$/],
])('YAML with %s is refused, with its line and what to do', (_, text, message) =>
  expect(() => parse(text)).toThrow(message),
);

test('aliases that multiply are refused before they are expanded', () => {
  const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`);
  expect(() => parse(['k0: &k0 [x]', ...levels].join('\n'))).toThrow('expand past 1000');
});

describe('the line of', () => {
  const { lineOf } = parse('# Ours.\n\ntasks:\n  - id: a\n\n  - id: b\n    run:\n      make\n7: seven');

  test.each([
    ['the whole is that of its first key', [], 3],
    ['an entry of a list is its own', ['tasks', 1], 6],
    ['a key is its own, and not that of its value', ['tasks', 1, 'run'], 7],
    ['a key that looks like a number is its own', ['7'], 9],
    ['a missing key is that of the nearest entry above', ['tasks', 0, 'none', 'deeper'], 4],
  ])('%s', (_, path, line) => expect(lineOf(path)).toBe(line));
});
