import { decodeText } from '#disk';
import { parseInstincts, renderInstinct } from './file';
import { blockIn, fenced } from './markdown';

const INSTINCT = {
  id: 'use-trim',
  trigger: 'when `tsc` says: "no" # really',
  confidence: 0.5,
  title: 'Use trim',
  action: `Do this:\n\n---\n\n${fenced('diff', '+## Evidence\n```\n## Evidence')}`,
  evidence: ['once', 'twice'],
  fields: { project_id: '007', note: 'a: b' },
};
const read = (head) => parseInstincts(`---\n${head}\n---\nDo it.\n`, 'dir/name.md');

test.each([
  ['as written', (text) => text],
  ['with a BOM and CRLF', (text) => decodeText(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`))],
  ['after a comment and blank lines', (text) => `\n# Ours\n\n${text}\n\n`],
])('an instinct is read back %s', (_, saved) => {
  expect(parseInstincts(saved(renderInstinct(INSTINCT)), 'a.md').instincts).toEqual([
    { ...INSTINCT, body: expect.any(String) },
  ]);
});

test.each([
  ['trigger: when: this', { id: 'name', trigger: 'when: this', confidence: 0.5, action: 'Do it.' }],
  ['trigger: when fixing #12\nversion: 2.1', { trigger: 'when fixing #12', fields: { version: '2.1' } }],
  ['trigger: "when "this" is said"\nconfidence: 80%', { trigger: 'when "this" is said', confidence: 0.8 }],
  ['  trigger: indented\n  created: 2025-01-22T10:30:00Z', { fields: { created: '2025-01-22T10:30:00Z' } }],
  ["trigger: 'it''s'\nconfidence: 0.9 # sure", { trigger: "it's", confidence: 0.9 }],
  ['trigger: >\n  when folded\n  twice\nconfidence: 85', { trigger: 'when folded twice', confidence: 0.85 }],
])('%j is understood', (head, expected) => {
  expect(read(head).instincts).toMatchObject([expected]);
});

test.each([
  ['trigger: a\nconfidence: nan', 'dir/name.md:3: "confidence" of "name" must be a number'],
  ['id: ../up\ntrigger: a', 'dir/name.md:2: "../up" cannot be an id'],
  ['trigger: a\nknack_format: 2', 'Upgrade nx-knack'],
  ['id: a', 'no "trigger"'],
])('%j is refused', (head, words) => {
  expect(read(head)).toEqual({ instincts: [], faults: [expect.stringContaining(words)] });
});

test('a block is found despite spaces after its fences', () => {
  expect(blockIn('Run:\n```sh \nmake\n``` ', 'sh')).toBe('make');
});

const one = (id, body) => `---\nid: ${id}\ntrigger: when ${id}\n---\n\n${body}\n`;
const actionsIn = (text) => parseInstincts(text, 'all.yaml').instincts.map(({ id, action }) => [id, action]);

test.each([
  ['a rule', '## Action\nOne.\n\n---\n\nNote: two.\n## Evidence\n- x', 'One.\n\n---\n\nNote: two.'],
  ['a closing rule', '## Action\nOne.\n\n---', 'One.'],
  ['fields in a fence', '## Action\n```md\n---\nid: c\n---\n```', '```md\n---\nid: c\n---\n```'],
  ['a fence that is never closed', '## Action\n```sh\nmake', '```sh\nmake'],
  [
    'a list and code',
    '## Action\n1. One\n   - two\n\n```sh\n# three\n```',
    '1. One\n   - two\n\n```sh\n# three\n```',
  ],
  [
    'other sections',
    '# Title\nIntro.\n## Action\nOne.\n### More\nTwo.\n## Examples\nThree.',
    'One.\n### More\nTwo.',
  ],
  ['no heading', '# Title\n\nOne.\n\n## Evidence\n- x', 'One.'],
  ['a translated heading', '# Titel\n\n## Vorgehen\nEins.\n\n## Belege\n- x', 'Eins.'],
])('a body with %s keeps its action and its neighbour, also when it is written again', (_, body, action) => {
  const text = one('a', body) + one('b', '## Action\n```sh\nls\n```');
  const expected = [
    ['a', action],
    ['b', '```sh\nls\n```'],
  ];
  expect(actionsIn(text)).toEqual(expected);
  const again = parseInstincts(text, 'all.yaml').instincts.map(renderInstinct).join('\n');
  expect(actionsIn(again)).toEqual(expected);
  // A reader that takes each rule for the start or the end of some fields finds just those.
  expect(again.match(/^\s*---\s*$/gm)).toHaveLength(4);
});

test('one that cannot be read is named by its line, and those around it are read', () => {
  const text = `${one('a', 'A.')}---\nid: b\ntrigger: x\n\n## Action\nB.\n${one('../c', 'C.')}---\ntrigger: y\n---\nD.`;
  expect(parseInstincts(text, 'my all.yaml')).toMatchObject({
    instincts: [{ id: 'a', action: 'A.' }, { id: 'my-all-4' }],
    faults: [
      expect.stringMatching(/^my all.yaml:7: .*no closing line/),
      expect.stringMatching(/^my all.yaml:14: /),
    ],
  });
});

test('fields that we do not know are written as they were', () => {
  const head = 'project_id: 007\ntags: [a, b]\nsteps:\n  - one\n  - two\nowner:\n  name: Ann\n';
  const [instinct] = parseInstincts(`---\ntrigger: a\n${head}---\nDo it.`, 'a.md').instincts;
  expect(renderInstinct(instinct)).toContain(head);
});
