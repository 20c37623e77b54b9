// What version 0.2.0 left behind after repairs, which every later version must take up. See ../stored/README.md.
import { hostname } from 'node:os';
import { join } from 'node:path';
import { Sandbox } from '../../tools/testing/sandbox';
import { Workspace } from './rig/workspace';

const SAMPLE = join(__dirname, '../stored/2.tar.gz');
const NOT_SOURCE = /^(\.git|\.nx|\.knack\/out|node_modules)$/;
const UNCOMMITTED = [' M notes.txt', '?? draft.txt'];

const CUT = { 'lib/src/cut.js': 'export const cut = (name) => name.slice(1);\n' };
const TAIL = { 'lib/src/tail.js': 'export const tail = (word) => word.slice(2);\n' };
const TIDY = { 'lib/src/tidy.js': 'export const tidy = (price) => price.trim();\n' };
const LABEL = 'export const label = (title) => title.slice(3);\n';
const START = { 'scripts/start.js': 'export const start = (line) => line.slice(4);\n' };
const HEALED = { ...CUT, ...TAIL, ...TIDY, 'app/src/label.js': LABEL };
const TARGET_EDITS = { ...CUT, 'site/src/label.js': LABEL };
const CONVERTED = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`items/${name}.txt`, 'old\nnew\n']));

function unpack(box, folder) {
  const depth = folder.split('/').length;
  box.sh(`tar -xpzf "${SAMPLE}" --no-same-owner --strip-components=${depth} ${folder}`);
}

/** One repository of the sample, with this version installed in it. */
function open(repository) {
  const box = new Workspace('bare');
  box.sh('rm -rf .git package-lock.json');
  unpack(box, repository);
  if (repository.startsWith('killed-')) moveDeathHere(box);
  return box;
}

/**
 * Unpacking changes every file, and a change after a run's death is taken for the user's. So the run must have died
 * just now, and on this host: on another, a run with so fresh a journal would count as alive.
 */
function moveDeathHere(box) {
  const files = box.sh('ls .git/knack/trees/*/lock/* .git/knack/runs/*/journal.jsonl').trim().split('\n');
  for (const file of files) {
    box.write({ [file]: box.read(file).replaceAll('"host":"sample"', `"host":"${hostname()}"`) });
  }
}

/** The files as they were before the repository's run, with these edits. */
function pictureBefore(repository, edits = {}) {
  const box = new Sandbox();
  unpack(box, `before/${repository}`);
  box.write(edits);
  return box.picture(NOT_SOURCE);
}

function expectExit(box, wanted, ...args) {
  const { status, text } = box.knack(...args);
  if (status !== wanted) throw new Error(`knack ${args.join(' ')} exited with ${status}:\n${text}`);
}

function expectExactRollback(box, repository) {
  expectExit(box, 0, 'rollback');
  expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore(repository));
  expect(box.status()).toEqual(UNCOMMITTED);
}

function listAddedLines(diff) {
  return [...diff.matchAll(/^\+(?!\+\+ )(.*\n)/gm)].map(([, line]) => line).sort();
}

describe.each([
  { repository: 'finished-heal', statuses: ['succeeded'], calls: 2, edits: HEALED },
  { repository: 'killed-heal', statuses: ['interrupted'], calls: 2 },
  { repository: 'waiting-heal', statuses: ['waiting'], calls: 4, edits: { ...CUT, ...TAIL } },
  { repository: 'checked-heal', statuses: ['failed'], edits: {} },
  { repository: 'waiting-fix', statuses: ['waiting'], calls: 2, edits: { ...CUT, ...TAIL, ...START } },
  { repository: 'waiting-approval', statuses: ['waiting'], calls: 1, edits: CUT },
  { repository: 'finished-target', statuses: ['succeeded', 'rolled-back'], edits: TARGET_EDITS },
  { repository: 'killed-foreach', statuses: ['interrupted'], calls: 3 },
])('the run in $repository', ({ repository, statuses, calls, edits }) => {
  test('is listed, shown and reported, and rolls back to the uncommitted work alone', () => {
    const box = open(repository);
    const runs = box.json('runs');
    expect(runs.map(({ status }) => status)).toEqual(statuses);

    const [{ runId }] = runs;
    expectExit(box, 0, 'show', runId);
    expect(box.json('show', runId).spent?.calls).toBe(calls);

    const diff = box.knack('diff', runId);
    expect(diff.status).toBe(0);
    // A killed run has recorded no edits yet.
    if (edits) expect(listAddedLines(diff.stdout)).toEqual(Object.values(edits).sort());

    const report = box.json('report').file.slice(box.root.length);
    expect(box.read(report)).toContain(runId);

    // A check alone leaves nothing to take back.
    if (repository !== 'checked-heal') expectExactRollback(box, repository);
  });
});

test('a finished heal has taught its fixes, so that new errors of the same causes need no agent', () => {
  const box = open('finished-heal');
  box.write({ 'site/src/fresh.js': 'first.substr(7);\nsecond.strip();\n' });
  expectExit(box, 0, 'heal', '--agent=script');
  expect(box.read('site/src/fresh.js')).toBe('first.slice(7);\nsecond.trim();\n');
  expect(box.marks('calls')).toEqual([]);
});

test('a finished heal still tells the edit of a rule from those of the agent', () => {
  const box = open('finished-heal');
  const { stdout } = box.knack('diff', '--by-rule');
  expect(stdout).toContain('title.slice(3)');
  expect(stdout).not.toContain('+++ b/app/src/label.js');
  expect(stdout).toContain('+++ b/lib/src/tidy.js');
});

describe('a killed heal', () => {
  test('keeps a new heal from starting', () => {
    const box = open('killed-heal');
    expectExit(box, 1, 'heal', '--agent=script');
    expect(box.marks('calls')).toEqual([]);
  });

  test('resumes to a healed branch, and can then be rolled back', () => {
    const box = open('killed-heal');
    expectExit(box, 0, 'resume');
    expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('killed-heal', HEALED));
    // The unfinished task starts over, so the cause that it had mended may cost its call again.
    expect(box.marks('calls').length).toBeLessThanOrEqual(2);
    expectExactRollback(box, 'killed-heal');
  });
});

describe.each([
  { repository: 'waiting-heal', edits: HEALED },
  { repository: 'waiting-fix', edits: { ...HEALED, ...START } },
])('the run that waits for a person in $repository', ({ repository, edits }) => {
  test("goes on from the person's edit with no agent, and can then be rolled back", () => {
    const box = open(repository);
    box.write(TIDY);
    // The rule that it had learned makes a draft, which the person reads.
    expectExit(box, 3, 'resume');
    expectExit(box, 0, 'resume');
    expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore(repository, edits));
    expect(box.marks('calls')).toEqual([]);
    expectExactRollback(box, repository);
  });

  test('does not pass while the error stays', () => {
    const box = open(repository);
    expectExit(box, 3, 'resume');
    expect(box.marks('calls')).toEqual([]);
  });
});

test('a waiting fix runs its command again, though that check had passed', () => {
  const box = open('waiting-fix');
  box.write({ ...TIDY, 'scripts/broken.js': 'debugger;\n' });
  expect(box.json('resume').status).toMatch(/^(waiting|rolled-back)$/);
});

test('a fix that waits for approval teaches its lesson once it is approved', () => {
  const box = open('waiting-approval');
  expect(box.json('instincts', 'list')).toEqual([]);
  expectExit(box, 0, 'approve');
  expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('waiting-approval', CUT));

  box.write({ 'lib/src/fresh.js': 'word.substr(7);\n' });
  expectExit(box, 0, 'heal', '--all', '--agent=script');
  expect(box.read('lib/src/fresh.js')).toBe('word.slice(7);\n');
  expect(box.marks('calls')).toEqual([]);
});

test('a heal mends the branch after a fresh failure that `heal --check` left', () => {
  const box = open('checked-heal');
  const file = box.sh('ls .git/knack/trees/*/last-failure.json').trim();
  box.write({ [file]: JSON.stringify({ ...JSON.parse(box.read(file)), at: Date.now() }) });
  expectExit(box, 0, 'heal', '--agent=script');
  expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('checked-heal', HEALED));
  expect(box.marks('calls')).toHaveLength(2);
});

test("the patch of a project's fix applies again with no agent", () => {
  const box = open('finished-target');
  box.sh('git checkout -q lib site');
  expectExit(box, 0, 'apply', '.knack/out/lib/agent-workflow-patch/patch.json');
  expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('finished-target', CUT));
  expect(box.marks('calls')).toEqual([]);
});

describe('a killed foreach', () => {
  test('resumes with the unfinished items alone, and can then be rolled back', () => {
    const box = open('killed-foreach');
    expectExit(box, 0, 'resume');
    expect(box.marks('items')).toEqual(['items/c.txt', 'items/d.txt']);
    expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('killed-foreach', CONVERTED));
    expectExactRollback(box, 'killed-foreach');
  });

  test('hands its finished items to a new run, even after a rollback', () => {
    const box = open('killed-foreach');
    expectExit(box, 0, 'rollback');
    expectExit(box, 0, 'run', 'each.yaml');
    expect(box.marks('items')).toEqual(['items/c.txt', 'items/d.txt']);
    expect(box.picture(NOT_SOURCE)).toEqual(pictureBefore('killed-foreach', CONVERTED));
  });
});

describe('the learned rules', () => {
  /** For each kind of rule, code that it has not seen, and what the code must become. */
  const SITES = {
    'approved.js': ['label.strip();', 'label.trim();'],
    'with-counter-example.js': ['word.substr(7);', 'word.slice(7);'],
    'hole.js': ['keep(Object.assign({}, user.settings));', 'keep({ ...user.settings });'],
    'statements.js': [
      'switch (size) {\n  case 2:\n    const c = d();\n    use(c);\n}',
      'switch (size) {\n  case 2: {\n    const c = d();\n    use(c);\n  }\n}',
    ],
    'deletion.js': ["import unused from 'legacy';\nclose();", 'close();'],
    'generalised.js': ['sendParcel(box);', 'sendParcel(box, context);'],
    'also.js': [
      "import { cents, older } from 'money';\nuse(older, cents.older);",
      "import { cents, newer } from 'money';\nuse(newer, cents.older);",
    ],
    'import.js': [
      "import { legacyJoin } from 'legacy';\nuse(legacyJoin(names));",
      "import { join } from 'node:path';\nuse(join(names));",
    ],
    'names-from-message.js': ['rows.lenght;', 'rows.length;'],
    'each.js': ["print(top + '/' + folder + '/' + name);", 'print(`${top}/${folder}/${name}`);'],
    'async.js': [
      'const keep = () => {\n  saveAll(rows);\n};',
      'const keep = async () => {\n  await saveAll(rows);\n};',
    ],
    'wrap.js': ['if (rows.length) stop();', 'if (rows.length > 0) stop();'],
    'upgrade.js': ['ledger.record(refund);', 'ledger.record(ledger.today(), refund);'],
    'written.js': ['use(rows.size());', 'use(rows.length);'],
    'hole.py': ['known = users.has_key(login)', 'known = login in users'],
    'import.py': ['short = basename(folder)', 'from os.path import basename\nshort = basename(folder)'],
    'only-diff.js': ['title.trimLeft();', 'title.trimStart();'],
    'only-diff.go': [
      'package lib\n\nvar data, err = ioutil.ReadFile(path)',
      'package lib\n\nvar data, err = os.ReadFile(path)',
    ],
  };

  test('each mend a new error, and the agent only reads the drafts', () => {
    const box = open('rules');
    const names = Object.keys(SITES);
    for (const name of names) box.write({ [`lib/src/fresh-${name}`]: `${SITES[name][0]}\n` });

    // Keeping progress leaves the other rules' edits, so a failure names the rule that is lost.
    const { status } = box.knack('heal', '--keep-progress', '--agent=script');
    const mended = Object.fromEntries(names.map((name) => [name, box.read(`lib/src/fresh-${name}`)]));
    expect(mended).toEqual(Object.fromEntries(names.map((name) => [name, `${SITES[name][1]}\n`])));
    expect(box.read('../out/calls')).toBe('\n');
    expect(status).toBe(0);
  });

  test('leave their counter-example alone, even where no check would object', () => {
    const box = open('rules');
    box.sh(
      "grep -v TS9003 tools/check.mjs > check && mv check tools/check.mjs && git commit -qam 'Check less'",
    );
    box.write({ 'lib/src/fresh.js': 'bytes.substr(7);\n' });
    expectExit(box, 0, 'run', 'fix.yaml', '--agent=script');
    expect(box.marks('calls')).toEqual(['lib/src/fresh.js']);
  });

  test('do not make the edit of an upgrade while the old version is installed', () => {
    const box = open('rules');
    box.write({
      'node_modules/ledger/package.json': { name: 'ledger', version: '1.0.0' },
      'lib/src/fresh.js': 'ledger.record(refund);\n',
    });
    expectExit(box, 0, 'run', 'fix.yaml', '--agent=script');
    expect(box.marks('calls')).toEqual(['lib/src/fresh.js']);
  });

  test('are listed, with the fixes and the observations that they came from', () => {
    const box = open('rules');
    const instincts = box.json('instincts', 'list');
    expect(instincts).toHaveLength(18);
    expect(instincts.filter(({ approved }) => approved)).toHaveLength(3);
    expect(box.json('fixes')).toHaveLength(20);
    expect(box.json('observe').miner.analysed).toBe(34);
  });
});
