import { pauseAt, Sandbox } from '../../../../tools/testing/sandbox';

const subjects = (box) => box.sh('git log --format=%s').trim().split('\n');
const start = () => Sandbox.repository({ 'pkg/a': 'a\n', 'other/o': 'o\n' });

/** The user does something while a task of a run in `pkg` stands still. The run then fails. */
async function during(box, script, task = 'echo edited > a') {
  const running = box.callIn(
    'pkg',
    'run',
    box.workflow({ tasks: [{ id: 't', run: `${task}; ${pauseAt('paused')}; false` }] }),
  );
  await box.marked('paused');
  box.sh(script);
  box.go();
  return (await running).stdout;
}

function diverged() {
  const box = start();
  box.sh(
    'git checkout -qb feature; echo f > other/o; git commit -qam feature; git checkout -q main; echo m > other/o; git commit -qam main',
  );
  return box;
}

test("a rollback takes back the run's edit, and leaves the user's commit", async () => {
  const box = start();
  expect(await during(box, 'echo mine > other/o; git commit -qm mine other')).toContain(
    '"git commit" ran during the run',
  );
  expect(subjects(box)).toEqual(['mine', 'start']);
  expect(box.status()).toEqual([]);
});

test("a commit that takes in the run's edit keeps it, and the summary says so", async () => {
  const box = start();
  expect(await during(box, 'git commit -qam mine')).toContain('your git commands touched pkg/a');
  expect(box.read('pkg/a')).toBe('edited\n');
  expect(box.status()).toEqual([]);
});

test('after a switch the tree is wholly on the new branch', async () => {
  const box = diverged();
  await during(box, 'git checkout -q feature');
  expect(box.sh('git status -sb')).toBe('## feature\n');
});

test('a merge that the user concludes keeps both parents', async () => {
  const box = diverged();
  box.sh('git merge feature || true');
  await during(box, 'echo ok > other/o; git add other; git commit -qm merged');
  expect(box.sh('git log -1 --format=%p').split(' ')).toHaveLength(2);
  expect(box.status()).toEqual([]);
});

test('a rebase that the user finishes stays finished', async () => {
  const box = diverged();
  box.sh('git checkout -q feature; git rebase main || true');
  await during(box, 'echo ok > other/o; git add other; GIT_EDITOR=true git rebase --continue', 'touch new');
  expect(box.sh('git status -sb')).toBe('## feature\n');
  expect(subjects(box)).toEqual(['feature', 'main', 'start']);
});

test("a version that the user only staged stays staged, and the task's own staging is undone", async () => {
  const box = start();
  await during(
    box,
    'sleep 0.1; echo staged > other/o; git add other; echo later > other/o',
    'echo edited > a; git add a',
  );
  expect(box.sh('git show :other/o')).toBe('staged\n');
  expect(box.status()).toEqual(['MM other/o']);
});

test('commits that are made after a crash survive its rollback', async () => {
  const box = start();
  const run = box.start([
    'run',
    box.workflow({ writes: 'pkg', tasks: [{ id: 't', run: `echo edited > pkg/a; ${pauseAt('paused')}` }] }),
  ]);
  await box.marked('paused');
  await run.kill();
  box.sh('for n in 1 2; do echo $n >> other/o; git commit -qm "mine $n" other; done');
  await box.call('rollback');
  expect(subjects(box)).toEqual(['mine 2', 'mine 1', 'start']);
  expect(box.status()).toEqual([]);
});

test('the record of git commands does not outlast the run', async () => {
  const box = start();
  await during(box, 'true', 'git commit -q --allow-empty -m "words of a task"');
  expect(subjects(box)).toEqual(['start']);
  expect(box.sh('find .git/knack -name git-trace')).toBe('');
});
