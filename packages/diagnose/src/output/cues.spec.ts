import { runs } from '../../test/runs';
import { PARSERS } from '../parsers';
import { cueScanner } from './cues';
import { linesOf } from './lines';

test('says which lists have a cue in a line', () => {
  const scan = cueScanner([['error'], [':#', '✖ '], ['absent']]);
  expect(['an error', 'a.ts:7', '✖ error', 'a: b'].map(scan)).toEqual([0b01, 0b10, 0b11, 0]);
});

test('hides from no rule a recorded line that its pattern matches', () => {
  const lines = [...new Set(runs.flatMap(({ output }) => linesOf(output, []).map((line) => line.trim())))];
  const hidden = PARSERS.flat().flatMap(({ pattern, cues }) => {
    const scan = cueScanner([cues ?? []]);
    return cues ? lines.filter((line) => pattern.test(line) && scan(line) === 0) : [];
  });
  expect(hidden).toEqual([]);
});
