import { z } from 'zod';
import { unknownKey, validate } from './validate';

function explain(schema, value) {
  const { problems } = validate(z.strictObject({ key: schema }), { key: value });
  return problems.map(({ message }) => message).join('\n');
}

test('valid data comes back with its defaults', () =>
  expect(validate(z.object({ count: z.number().default(2) }), {})).toEqual({ value: { count: 2 } }));

test("a problem's path starts with the place of the data", () =>
  expect(validate(z.object({ id: z.string() }), {}, ['tasks', 3]).problems[0].path).toEqual([
    'tasks',
    3,
    'id',
  ]));

test('data of the wrong type as a whole is called the file', () =>
  expect(validate(z.object({}), []).problems[0].message).toBe(
    'the file must be a map of keys and values, not a list.',
  ));

describe('a wrong type', () => {
  test.each([
    ['names a missing value', z.string(), undefined, '"key" is missing. It must be text.'],
    ['names an empty value', z.string(), null, '"key" must be text, not empty.'],
    ['asks for quotes around a number', z.string(), 1, '"key" must be text, not 1. Put it in quotes.'],
    [
      'asks for no quotes on a number',
      z.number(),
      '3',
      '"key" must be a number, not "3". Remove the quotes.',
    ],
    ['gives no such advice on a version', z.number(), '1.2.3', '"key" must be a number, not "1.2.3".'],
    ['tells a fraction from a whole number', z.int(), 1.5, '"key" must be a whole number, not 1.5.'],
    [
      'speaks of the entries of a list',
      z.array(z.string()),
      [{}],
      'each entry of "key" must be text, not a map.',
    ],
  ])('%s', (_, schema, value, message) => expect(explain(schema, value)).toBe(message));

  test('asks for no quotes on true', () =>
    expect(explain(z.boolean(), 'true')).toBe('"key" must be true or false, not "true". Remove the quotes.'));

  test('cuts a long value short', () => expect(explain(z.number(), 'x'.repeat(500))).toMatch(/"x{56}\.{4}$/));
});

describe('a value out of bounds', () => {
  test.each([
    ['is below the least', z.number().min(1), 0, '"key" must be at least 1, not 0.'],
    ['is not positive', z.number().positive(), 0, '"key" must be more than 0, not 0.'],
    ['is past the most', z.number().max(2), 3, '"key" is past the limit of 2.'],
    ['is empty text', z.string().min(1), '', '"key" must not be empty.'],
    ['is an empty list', z.array(z.string()).min(1), [], '"key" must not be empty.'],
    ['is no choice', z.enum(['auto', 'text']), 'txet', '"key" cannot be "txet". Did you mean "text"?'],
    [
      'breaks a rule',
      z.string().regex(/^a/, 'it must start with a.'),
      'b',
      '"key" is "b", but it must start with a.',
    ],
  ])('%s', (_, schema, value, message) => expect(explain(schema, value)).toBe(message));

  test('is a version in quotes', () =>
    expect(explain(z.literal(1), '1')).toBe('"key" cannot be "1". Remove the quotes.'));
});

describe('a union', () => {
  const textOrMap = z.union([z.string(), z.strictObject({ target: z.string() })]);
  const tagged = z.discriminatedUnion('type', [
    z.object({ type: z.literal('claude') }),
    z.object({ type: z.literal('person') }),
  ]);

  test('lists its types if the value has none of them', () =>
    expect(explain(textOrMap, [])).toBe('"key" must be text or a map of keys and values, not a list.'));

  test('tells only the fault of the member that was meant', () =>
    expect(explain(textOrMap, {})).toBe('"target" is missing. It must be text.'));

  test('offers the tag that was meant', () =>
    expect(explain(tagged, { type: 'cluade' })).toBe('"type" cannot be "cluade". Did you mean "claude"?'));

  test('lists the tags if there is none', () =>
    expect(explain(tagged, {})).toBe('"type" is missing. Choose from: claude, person.'));
});

describe('an unknown key', () => {
  test('is told with the key that was meant', () =>
    expect(explain(z.strictObject({ retry: z.int().optional() }), { rety: 1 })).toBe(
      'unknown key "rety". Did you mean "retry"?',
    ));

  test("that is another tool's word gets ours", () =>
    expect(unknownKey('steps', ['tasks', 'stops'])).toBe('unknown key "steps". Did you mean "tasks"?'));

  test('gets no word of ours that has no place there', () =>
    expect(unknownKey('steps', ['agents'])).toBe('unknown key "steps". Choose from: agents.'));

  test('that every object inherits is as unknown as any other', () =>
    expect(unknownKey('constructor', ['tasks'])).toBe('unknown key "constructor". Choose from: tasks.'));
});
