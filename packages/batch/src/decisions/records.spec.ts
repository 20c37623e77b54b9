import { folderOfRecords, withStatus } from './records';

test.each([
  ['---\nstatus: "proposed"\n---\n# A', '---\nstatus: accepted\n---\n# A'],
  ['# A\n\n* Status: proposed\n', '# A\n\n* Status: accepted\n'],
  ['# 1. A\n\n## Status\n\nProposed\n\n## Context', '# 1. A\n\n## Status\n\nAccepted\n\n## Context'],
])('the status of %j moves on in its own form', (text, moved) => {
  expect(withStatus('a.md', text, 'accepted')).toBe(moved);
});

test('a record does not move backwards, and its folder is inside the workspace', () => {
  expect(() => withStatus('a.md', 'status: accepted', 'rejected')).toThrow(
    'a.md is accepted, and can only become superseded.',
  );
  expect(() => folderOfRecords({ list: () => [], read: () => '../out\r\n' })).toThrow(
    'must be inside the workspace',
  );
});
