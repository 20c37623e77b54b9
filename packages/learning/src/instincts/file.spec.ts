import { blockIn, fenced, parseInstinct, renderInstinct } from './file';

const INSTINCT = {
  id: 'use-trim',
  trigger: 'when `tsc` says: "no" # really',
  confidence: 0.5,
  title: 'Use trim',
  action: `Do this:\n\n---\n\n${fenced('diff', '+## Evidence\n```\n## Evidence')}`,
  evidence: ['once', 'twice'],
  fields: { project_id: '007', note: 'a: b' },
};
const read = (head) => parseInstinct(`---\n${head}\n---\nDo it.\n`, 'dir/name.md');

test.each([
  ['as written', (text) => text],
  ['with a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['after a comment and blank lines', (text) => `\n# Ours\n\n${text}\n\n`],
])('an instinct is read back %s', (_, saved) => {
  expect(parseInstinct(saved(renderInstinct(INSTINCT)), 'a.md')).toEqual(INSTINCT);
});

test.each([
  ['trigger: when: this', { id: 'name', trigger: 'when: this', confidence: 0.5, action: 'Do it.' }],
  ["trigger: 'it''s'\nconfidence: 0.9 # sure", { trigger: "it's", confidence: 0.9 }],
  ['trigger: >\n  when folded\n  twice\nconfidence: 85', { trigger: 'when folded twice', confidence: 0.85 }],
])('%j is understood', (head, expected) => {
  expect(read(head)).toMatchObject(expected);
});

test.each([
  ['trigger: a\nconfidence: nan', 'dir/name.md:3: "confidence" must be a number'],
  ['id: ../up\ntrigger: a', 'dir/name.md:2: "../up" cannot be an id'],
  ['trigger: a\nversion: 2', 'Upgrade nx-knack'],
  ['id: a', 'no "trigger"'],
])('%j is refused', (head, words) => {
  expect(() => read(head)).toThrow(words);
});

test('a block is found despite spaces after its fences', () => {
  expect(blockIn('Run:\n```sh \nmake\n``` ', 'sh')).toBe('make');
});
