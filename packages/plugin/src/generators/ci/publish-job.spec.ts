import { parse } from 'yaml';
import { Sandbox } from '../../../../../tools/testing/sandbox';
import { type Publishing, renderPublishJob } from './publish-job';

const PATCH = '"$OUT/knack/heal.patch"';
const MEND = 'echo mended > lib/index.js';

/** A checkout of a branch of a local remote, and the artifact of a job that made these edits. */
function prepareJob(edits: string, branch = 'work') {
  const box = Sandbox.repository({
    'lib/index.js': 'broken\n',
    '.github/workflows/ci.yml': 'on: push\n',
    '../out/knack/summary.md': 'Mended\n',
    '../out/bin/gh': '#!/bin/sh\necho "$@" >> "$OUT/gh"\n',
  });
  box.sh(`chmod +x "$OUT/bin/gh"
    git init -q --bare "$OUT/remote" && git remote add origin "$OUT/remote"
    git push -q origin HEAD:refs/heads/${branch} && git checkout -q --detach
    ${edits}
    git add -A && git diff --cached --binary --find-renames > ${PATCH}
    git reset -q --hard`);
  const env = {
    PATH: `${box.out}/bin:${box.env.PATH}`,
    RUNNER_TEMP: box.out,
    BRANCH: branch,
    GITHUB_RUN_ID: '7',
    GITHUB_RUN_ATTEMPT: '1',
  };
  return {
    box,
    askRemote: (command: string) => box.sh(`git -C "$OUT/remote" ${command}`).trim(),
    publish(publishing: Publishing = 'commit') {
      const script = parse(renderPublishJob(publishing, 'checks')).steps.at(-1).run;
      return box.run('bash', ['-ec', script], { env });
    },
  };
}

test('a repair is pushed to the branch', () => {
  const { publish, askRemote } = prepareJob(MEND);
  expect(publish().status).toBe(0);
  expect(askRemote('show work:lib/index.js')).toBe('mended');
});

test('a repair becomes a pull request against the branch', () => {
  const { box, publish, askRemote } = prepareJob(MEND);
  expect(publish('pull-request').status).toBe(0);
  expect(askRemote('show knack/heal-7-1:lib/index.js')).toBe('mended');
  expect(askRemote('show work:lib/index.js')).toBe('broken');
  expect(box.marks('gh')).toEqual([
    `pr create --base work --head knack/heal-7-1 --title Mend the failing checks --body-file ${box.out}/knack/summary.md`,
  ]);
});

describe.each(['commit', 'pull-request'] as const)('as a %s', (publishing) => {
  test.each([
    ['adds a workflow', 'echo new > .github/workflows/new.yml'],
    ['changes a workflow', 'echo more >> .github/workflows/ci.yml'],
    ['deletes a workflow', 'rm .github/workflows/ci.yml'],
    ['changes a mode', 'chmod +x .github/workflows/ci.yml'],
    ['moves a file out', 'mv .github/workflows/ci.yml lib/ci.yml'],
    ['moves a file in', 'mv README.md .github/README.md'],
    ['makes it a file', 'rm -r .github; echo text > .github'],
    ['makes it a link', 'rm -r .github; ln -s lib .github'],
    ['spells it in another case', 'mkdir -p .GitHub; echo text > .GitHub/CODEOWNERS'],
    ['has a path that git quotes', `echo text > '.github/é "a"\tb\nc'`],
    ['adds a binary file', "printf '\\0\\1' > .github/data"],
    ['has git treat it as binary', "echo '* -diff' > .gitattributes; echo new > .github/new.yml"],
  ])('a patch that %s in .github is refused', (_, edits) => {
    const { publish, askRemote } = prepareJob(`${MEND}; ${edits}`);
    const { status, stdout } = publish(publishing);
    expect(status).toBe(1);
    expect(stdout).toContain('::error::The repair touches .github');
    expect(askRemote('log --all --format=%s')).toBe('start');
  });

  test.each([
    ['empty', `: > ${PATCH}`],
    ['absent', `rm ${PATCH}`],
  ])('an %s patch is no failure', (_, change) => {
    const { box, publish } = prepareJob(MEND);
    box.sh(change);
    expect(publish(publishing).status).toBe(0);
  });
});

test.each(['.github/new.yml', './.github/new.yml', 'lib/../.github/new.yml', '.git/hooks/pre-commit'])(
  'a plain diff that writes %s is not published',
  (path) => {
    const { box, publish, askRemote } = prepareJob(MEND);
    box.write({ '../out/knack/heal.patch': `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+text\n` });
    expect(publish().status).not.toBe(0);
    expect(askRemote('log --all --format=%s')).toBe('start');
  },
);

test.each([
  ['a name that starts alike', 'echo text > .github-notes'],
  ["a project's own .github", 'mkdir lib/.github; echo text > lib/.github/notes'],
  ['text that looks like a header', "echo '++ b/.github/workflows/ci.yml' > lib/notes"],
])('%s is published', (_, edits) => {
  const { publish, askRemote } = prepareJob(edits);
  publish();
  expect(askRemote('log -1 --format=%s work')).toBe('Mend the failing checks');
});

test.each([
  ['dependabot/npm_and_yarn/zod-4.0.0', '[dependabot skip]'],
  ['work', ''],
])('on the branch %s, the body of the commit is "%s"', (branch, body) => {
  const { publish, askRemote } = prepareJob(MEND, branch);
  expect(publish().status).toBe(0);
  expect(askRemote(`log -1 --format=%b ${branch}`)).toBe(body);
});

test('a repair is not pushed on top of a repair', () => {
  const { box, publish, askRemote } = prepareJob(MEND);
  publish();
  box.sh(`echo again > lib/index.js; git diff > ${PATCH}; git reset -q --hard`);
  expect(publish().stdout).toContain('::warning::The last commit is a repair');
  expect(askRemote('show work:lib/index.js')).toBe('mended');
});

test('a commit that was pushed meanwhile is kept', () => {
  const { box, publish, askRemote } = prepareJob(MEND);
  box.sh('git commit -q --allow-empty -m later; git push -q origin HEAD:work; git checkout -q HEAD~');
  publish();
  expect(askRemote('log -1 --format=%s work')).toBe('later');
});

test('a branch that was deleted meanwhile is not brought back', () => {
  const { publish, askRemote } = prepareJob(MEND);
  askRemote('branch -D work');
  publish();
  expect(askRemote('branch')).toBe('');
});
