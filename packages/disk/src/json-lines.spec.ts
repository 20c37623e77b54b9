import { Sandbox } from '../../../tools/testing/sandbox';
import { appendJsonLines, readJsonLines } from './json-lines';

test('a line that was cut short spoils no other', () => {
  const file = new Sandbox({ log: '{"n":1}\r\n\n{"n":' }).path('log');
  appendJsonLines(file, [{ n: 3 }, { n: 4 }]);
  expect(readJsonLines(file, 1)).toEqual([{ n: 1 }, { n: 3 }, { n: 4 }]);
});

test('a missing file is empty, and a later format is refused', () => {
  const box = new Sandbox({ later: '{"version":2}\n' });
  expect(readJsonLines(box.path('none'), 1)).toEqual([]);
  expect(() => readJsonLines(box.path('later'), 1)).toThrow('Upgrade nx-knack');
});
