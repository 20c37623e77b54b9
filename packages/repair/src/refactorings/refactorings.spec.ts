import { promptOf, scripted, withAgents } from '../../../../tools/testing/agents';
import { REPOSITORY } from '../../../../tools/testing/sandbox';

const CHECK = 'echo >> $OUT/checks; tsc';
const compilerOptions = { strict: true, noEmit: true, types: [], lib: ['es5'], skipLibCheck: true };
const ITEM =
  'export interface Item { price: number }\nexport const show = (item: Item) => item.price / 100;\n';
const USER = "import type { Item } from '../lib';\n";
const GAP = {
  'lib/index.ts': 'export const gap = (late: number, early: number) => late - early;\n',
  'app/use.ts': "import { gap } from '../lib';\nexport const days = gap(9, 2);\n",
};
const SWAP = "sed -i 's/late: number, early/early: number, late/' lib/index.ts";

/** The files are committed on `main`, and the change is left uncommitted on a branch. */
function changeLibrary(agents, files, change) {
  const box = withAgents(agents, {
    '.gitignore': 'node_modules\n',
    'tsconfig.json': { compilerOptions },
    ...files,
  });
  box.sh(`ln -s ${REPOSITORY}/node_modules node_modules && git switch -qc change && ${change}`);
  return box;
}

async function fix(box, run = CHECK) {
  const result = await box.callJson('run', box.workflow({ tasks: [{ id: 'repair', fix: { run } }] }));
  return { ...result, ...result.tasks[0].outputs, error: result.tasks[0].error };
}

test('a proved rename is one cause, costs two runs of the checks, and lists what no type shows', async () => {
  const box = changeLibrary(
    {},
    {
      'lib/index.ts': ITEM,
      'app/use.ts': `${USER}export const item: Item = { price: 1 };\nexport const cents = item.price;\n`,
      'app/old.js': '// Not compiled.\nexports.read = (item) => item.price;\n',
    },
    'sed -i s/price/priceInCents/ lib/index.ts',
  );
  const { status, causes, log, untyped } = await fix(box);
  expect(status).toBe('succeeded');
  expect(box.marks('checks')).toHaveLength(2);
  expect(causes).toMatchObject([{ errors: 2, places: 2, mended: { refactorings: 2 } }]);
  expect(log).toEqual(['mended by refactoring: `price` was renamed to `priceInCents`: 2 places']);
  expect(untyped).toMatchObject([{ path: 'app/old.js', line: 2 }]);

  await box.call('rollback');
  expect(box.status()).toEqual([' M lib/index.ts']);
});

test('arguments of one type are swapped although the checks pass, and only once', async () => {
  const box = changeLibrary({}, GAP, SWAP);
  expect((await fix(box)).outcome).toBe('fixed');
  expect((await fix(box)).outcome).toBe('passed');
  expect(box.read('app/use.ts')).toContain('gap(2, 9)');

  // The library is as on `main` again, and the callers are not.
  box.sh('git commit -qam swap && git checkout -q main lib');
  await fix(box);
  expect(box.read('app/use.ts')).toContain('gap(9, 2)');
});

test('a symbol that the branch has added, and then renamed twice, is followed', async () => {
  const box = changeLibrary({}, {}, 'true');
  box.write({ 'lib/index.ts': 'export const sum = 1;\n' });
  box.sh('git add -A && git commit -qm sum');
  box.write({ 'app/use.ts': "import { sum } from '../lib';\n" });
  box.sh(
    'git add -A && git commit -qm add && sed -i s/sum/total/ lib/* && git commit -qam rename && sed -i s/total/whole/ lib/*',
  );
  expect((await fix(box)).status).toBe('succeeded');
  expect(box.read('app/use.ts')).toContain('{ whole }');
});

test('a swap that is not proved fails a heal whose checks pass, if nobody reads it', async () => {
  const box = changeLibrary({}, GAP, `${SWAP} && sed -i 's/late - /2 * late - /' lib/index.ts`);
  const { error } = await fix(box, 'true');
  expect(error.message).toMatch(/^The checks pass, but some callers may be wrong\.[^]*knack apply/);
});

test.each([
  ['git merge -q --no-edit main', 0],
  ['git merge -q --no-edit main', 6],
  ['git rebase -q main', 0],
  ['git pull -q --rebase . main', 6],
  ['git cherry-pick main', 6],
])(
  "a swap that `%s` has brought reaches the branch's own callers once, %i commits on",
  async (bring, later) => {
    const box = changeLibrary(
      {},
      GAP,
      "sed 's/9/7/' app/use.ts > app/new.ts && git add -A && git commit -qm new",
    );
    box.sh(`git switch -q main && ${SWAP} && sed -i 's/9, 2/2, 9/' app/use.ts && git commit -qam swap`);
    box.sh(`git switch -q change && ${bring}`);
    for (let day = 0; day < later; day++)
      box.sh(`echo 'gap(1, 3${day});' >> app/new.ts && git commit -qam more`);
    await fix(box, 'true');
    expect((await fix(box, 'true')).untyped).toBeUndefined();
    expect(box.sh('git diff -U0').match(/^\+\w.*/gm)).toEqual(['+export const days = gap(2, 7);']);
  },
);

test('a caller that was updated during the rebase is left alone', async () => {
  const box = changeLibrary(
    {},
    GAP,
    "sed 's/9/7/' app/use.ts > app/new.ts && git add -A && git commit -qm new",
  );
  box.sh(`git switch -q main && ${SWAP} && git commit -qam swap && git rebase -q main change`);
  box.sh("sed -i 's/7, 2/2, 7/' app/new.ts && git commit -qa --amend --no-edit");
  expect((await fix(box, 'true')).outcome).toBe('passed');
});

test.each(['git rebase -q main', 'git merge -q --no-edit main'])(
  'a caller is left alone if `%s` has brought a swap, and then its revert',
  async (bring) => {
    const box = changeLibrary(
      {},
      GAP,
      'sed s/9/7/ app/use.ts > app/new.ts && git add -A && git commit -qm new',
    );
    for (const change of [`${SWAP} && git commit -qam swap`, 'git revert --no-edit HEAD'])
      box.sh(`git switch -q main && ${change} && git switch -q change && ${bring}`);
    expect((await fix(box, 'true')).outcome).toBe('passed');
  },
);

test('a caller that was updated one commit before the library is not swapped back unread', async () => {
  const box = changeLibrary(
    {},
    GAP,
    `sed -i 's/9, 2/2, 9/' app/use.ts && git commit -qam callers && ${SWAP}`,
  );
  expect((await fix(box, 'true')).error.message).toContain('some callers may be wrong');
  expect(box.read('app/use.ts')).toContain('gap(2, 9)');
});

test('a caller that has moved is swapped, unless the swap only takes back one that it missed', async () => {
  const move = 'git mv app/use.ts app/moved.ts && git commit -qm move';
  const swapped = changeLibrary({}, GAP, `${move} && ${SWAP}`);
  await fix(swapped, 'true');
  expect(swapped.read('app/moved.ts')).toContain('gap(2, 9)');

  const reverted = changeLibrary({}, GAP, `${SWAP} && git commit -qam swap && ${move}`);
  reverted.sh('git revert --no-edit HEAD~');
  await fix(reverted, 'true');
  expect(reverted.read('app/moved.ts')).toContain('gap(9, 2)');
});

test('a new call that reads as an updated one did is left alone', async () => {
  const box = changeLibrary({}, GAP, `${SWAP} && sed -i 's/9, 2/2, 9/' app/use.ts`);
  box.sh("echo 'gap(9, 2);' >> app/use.ts");
  expect((await fix(box, 'true')).outcome).toBe('passed');
});

test('an override follows although the checks pass', async () => {
  const box = changeLibrary(
    {},
    {
      'lib/index.ts': 'export class Job { start() {} run() { this.start(); } }\n',
      'app/use.ts': "import { Job } from '../lib';\nexport class Mail extends Job { start() {} }\n",
    },
    'sed -i s/start/begin/g lib/index.ts',
  );
  await fix(box);
  expect(box.read('app/use.ts')).toContain('begin() {}');
});

describe('a rename that is not proved', () => {
  const FILES = {
    'lib/index.ts': 'export interface Item {\n  /** In seconds. */\n  wait: number;\n}\n',
    'app/use.ts': `${USER}export const item: Item = { wait: 5 };\n`,
  };
  const CHANGE = 'sed -i "s/wait/delay/; s/seconds/milliseconds/" lib/index.ts';

  test('is offered if nobody can read its drafts', async () => {
    const box = changeLibrary({}, FILES, CHANGE);
    const { error } = await fix(box);
    expect(error.message).toContain('That is not proved, as the new name or comment suggests another unit');
    expect(box.status()).toEqual([' M lib/index.ts']);
  });

  test('is read with the old and the new declaration, and may be corrected', async () => {
    const box = changeLibrary(scripted('a', 'sed -i s/5/5000/ app/use.ts'), FILES, CHANGE);
    expect((await fix(box)).status).toBe('succeeded');
    expect(promptOf(box, 'a-1')).toMatch(
      /Before, .*\n +\/\*\* In seconds\. \*\/\n +wait: number\n +Now, [^]*milliseconds[^]*^app\/use\.ts:2$/m,
    );
    expect(box.read('app/use.ts')).toContain('delay: 5000');
  });
});

test('a use that no type shows is given to the agent where a check fails', async () => {
  const box = changeLibrary(
    scripted('a', 'sed -i s/price/cost/ app/old.js'),
    { 'lib/index.ts': ITEM, 'app/old.js': '// Not compiled.\nexports.read = (item) => item.price;\n' },
    'sed -i s/price/cost/ lib/index.ts',
  );
  const { untyped } = await fix(
    box,
    'grep -q cost app/old.js || { echo "app/old.js(1,1): error TS9999: It fails."; exit 2; }',
  );
  expect(promptOf(box, 'a-1')).toContain(
    'These places may be meant too, and have had no edit:\napp/old.js:2\n',
  );
  expect(untyped).toBeUndefined();
});

test('a deprecated name is replaced only if a check objects to it', async () => {
  const box = changeLibrary(
    {},
    {
      'lib/index.ts': 'export const sum = (a: number) => a + 1;\n',
      'app/use.ts': "import { sum } from '../lib';\nsum(1);\n",
    },
    "sed -i s/sum/total/ lib/index.ts && echo '/** @deprecated */ export const sum = total;' >> lib/index.ts",
  );
  expect((await fix(box, 'true')).outcome).toBe('passed');
  await fix(
    box,
    `! grep -q sum app/use.ts || { echo "app/use.ts(2,1): error TS6385: 'sum' is deprecated."; exit 2; }`,
  );
  expect(box.read('app/use.ts')).toBe("import { total } from '../lib';\ntotal(1);\n");
});

test("the library's own updated caller is an example for a change that is no refactoring", async () => {
  const caller = (name, from) =>
    `import { charge } from '${from}';\nexport const pay = (${name}: number) => charge(${name});\n`;
  const box = changeLibrary(
    scripted('a', 'true'),
    {
      'lib/index.ts': 'export const charge = (cents: number) => cents;\n',
      'lib/own.ts': caller('fee', '.'),
      'app/use.ts': caller('total', '../lib'),
    },
    "sed -i 's/cents: number/cents: number[]/' lib/index.ts && sed -i 's/charge(fee)/charge([fee])/' lib/own.ts",
  );
  const { causes } = await fix(box);
  expect(causes).toMatchObject([{ title: '`charge` has changed', mended: { rules: 1 } }]);
  expect(promptOf(box, 'a-1')).toContain('+ export const pay = (total: number) => charge([total]);');
});

test('the agent is told of a removed member in the templates beside code that uses its type', async () => {
  const box = changeLibrary(
    scripted('a', 'true'),
    {
      'lib/index.ts': 'export interface Item { id: number; name: string }\n',
      'app/use.ts': `${USER}export const read = (item: Item) => item.name;\n`,
      'page/page.ts': `${USER}export let item: Item;\n`,
      'page/view.html': '<b>{{ item.name }}</b>\n',
      'other/view.html': '<b>{{ user.name }}</b>\n',
    },
    "sed -i 's/; name: string//' lib/index.ts",
  );
  await fix(box);
  expect(promptOf(box, 'a-1').match(/^\S+\.html:\d+/gm)).toEqual(['page/view.html:1']);
});

test("a cause is traced to the commit that changed its declaration, and not to one of its caller's", async () => {
  const box = changeLibrary({}, GAP, "sed -i s/9/8/ app/use.ts && git commit -qam 'Count from eight'");
  box.sh(
    "sed -i 's/early: number/early: number, unit: string/' lib/index.ts && git commit -qam 'Ask for a unit'",
  );
  const tasks = [{ id: 'repair', fix: { run: CHECK, onlyNew: true } }];
  expect((await box.call('run', box.workflow({ tasks }))).stdout).toContain('likely since "Ask for a unit"');
});
