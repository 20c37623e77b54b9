import { Sandbox } from '../../../../tools/testing/sandbox';
import { measureReflog } from '../snapshot/repository';
import { readUserHistory } from './who-moved-head';

test.each([
  [3, []],
  [500, ['reset']],
])(
  "a reflog entry of the second before a command that began %d ms into the next is the user's: %j",
  (ms, commands) => {
    const box = Sandbox.repository();
    const before = { reflogLength: measureReflog(box.root) };
    const second = Math.floor(Date.now() / 1000) - 5;
    box.sh(`GIT_COMMITTER_DATE="${second} +0000" git reset -q --hard`);
    const move = { folder: '', before, after: { reflogLength: measureReflog(box.root) } };
    const startedAt = (second + 1) * 1000 + ms;
    const call = { name: 'reset', args: ['reset'], startedAt, endedAt: startedAt + 5, failed: false };
    expect(readUserHistory(move, box.root, [call], (second - 1) * 1000).commands).toEqual(commands);
  },
);
