import { sha256 } from '#disk';
import { Sandbox } from '../../../../tools/testing/sandbox';
import { Tree } from '../snapshot/tree';
import { applyChanges } from './apply';
import { decodePatch, encodePatch } from './format';
import { renderDiff } from './render';

const FILES = { 'a.txt': 'one\ntwo\n', 'gone/b.txt': 'b\n', 'run.sh': 'echo\n', 'old name': 'moved\n' };
const EDIT =
  'printf "one\\n2" > a.txt; rm -r gone; chmod +x run.sh; mv "old name" new; printf "\\000\\377" > blob; ln -s a.txt link; mkdir empty';

function edited(script) {
  const box = Sandbox.repository(FILES);
  const tree = new Tree(box.stateDir, box.root);
  const before = tree.snapshot();
  box.sh(script);
  const changes = tree.folders.diff(before.tree, tree.snapshot().tree);
  return { box, tree, changes, text: encodePatch(tree.objects, changes, {}) };
}

const apply = (box, text) => applyChanges(new Tree(box.stateDir, box.root), decodePatch(text, 'p.json'));

function forged(...changes) {
  const hash = sha256('evil');
  const entries = changes.map(([path, type = 'file', mode = 0o644]) => ({
    path,
    after: { type, mode, hash },
  }));
  return JSON.stringify({
    format: 'knack-patch',
    version: 1,
    changes: entries,
    contents: { [hash]: btoa('evil') },
  });
}

test('a patch carries deletions, renames, modes, links, binary files and empty folders to another clone', () => {
  const { box, text } = edited(EDIT);
  const clone = Sandbox.repository(FILES);
  apply(clone, text);
  expect(clone.picture()).toEqual(box.picture());
  apply(clone, text);
  expect(clone.picture()).toEqual(box.picture());
});

test("a file keeps the permissions that this machine's umask gave it", () => {
  const { text } = edited('echo x > a.txt');
  const clone = Sandbox.repository(FILES);
  clone.sh('chmod 664 a.txt');
  apply(clone, text);
  expect(clone.picture()['a.txt']).toBe('664 x\n');
});

test.each([
  ['a file it edits has changed', 'echo mine > a.txt', 'a.txt has changed'],
  ['a file it deletes has changed', 'echo mine > gone/b.txt', 'gone/b.txt has changed'],
  ['an ignored file is in its way', 'echo blob > .gitignore; echo mine > blob', 'blob has changed'],
])('nothing is applied if %s', (_, script, message) => {
  const { text } = edited(EDIT);
  const clone = Sandbox.repository(FILES);
  clone.sh(script);
  const before = clone.picture();
  expect(() => apply(clone, text)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message) }),
  );
  expect(clone.picture()).toEqual(before);
});

test.each([
  [forged(['../out/x']), 'not a path inside the tree'],
  [forged(['/x']), 'not a path inside the tree'],
  [forged(['a\udc2f..\udc2fx']), 'not a path inside the tree'],
  [forged(['.git/hooks/pre-commit']), 'inside .git'],
  [forged(['lib/.GIT/config']), 'inside .git'],
  [forged(['d', 'link'], ['d/x']), 'goes through a link'],
  [forged(['x'], ['x']), 'names a path twice'],
  [forged(['x', 'file', 0o4755]), 'set-id'],
  [forged(['x']).replace(btoa('evil'), btoa('else')), 'does not match its hash'],
  [forged(['x']).slice(0, -20), 'cut off'],
  [forged(['x']).replace('"version":1', '"version":2'), 'Upgrade nx-knack'],
  ['diff --git a/x b/x', 'not a knack patch'],
])('an unsound patch is refused: %#', (text, message) => {
  expect(() => decodePatch(text, 'p.json')).toThrow(message);
});

test('a patch is not applied through a link that is in the tree', () => {
  const box = Sandbox.repository();
  box.sh('ln -s "$OUT" d');
  expect(() => apply(box, forged(['d/x']))).toThrow('d has changed');
  expect(box.has('../out/x')).toBe(false);
});

test('git can apply the diff that is shown of text edits', async () => {
  const { box, tree, changes } = edited(
    'printf "one\\n2" > a.txt; rm -r gone; chmod +x run.sh; echo n > new; : > blank',
  );
  const clone = Sandbox.repository(FILES);
  clone.write({ '../edits.diff': await renderDiff(tree, { changes }) });
  clone.sh('git apply ../edits.diff');
  expect(clone.picture()).toEqual(box.picture());
});
