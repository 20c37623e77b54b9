import { createTreeWithEmptyWorkspace } from '@nx/devkit/testing';
import { parse } from 'yaml';
import { CI_SETTING } from '../../../../../tools/testing/ci-setting';
import { addJobs, findWorkflow } from './add-jobs';

const FILE = '.github/workflows/ci.yml';
const WORKFLOW = `# Ours
on: [push,   "pull_request"]
jobs:
  lint: { runs-on: ubuntu-latest }
  test:
    steps:
      - run: |
          npm test
`;

function createTree(text: string | Buffer) {
  const tree = createTreeWithEmptyWorkspace();
  tree.write(FILE, text);
  return tree;
}

function addTo(text: string | Buffer): string {
  const tree = createTree(text);
  addJobs(tree, FILE, { ...CI_SETTING, publish: 'commit' });
  return String(tree.read(FILE));
}

const readAddedJobs = (text: string) => {
  const { jobs } = parse(addTo(text));
  return { checks: jobs.knack, publish: jobs['knack-publish'] };
};

describe.each([
  ['a plain file', WORKFLOW, ''],
  ['no last line break', WORKFLOW.trimEnd(), ''],
  ['a byte order mark and CRLF', `\ufeff${WORKFLOW.replaceAll('\n', '\r\n')}`, ''],
  ['four spaces', WORKFLOW.replace(/^ +/gm, '$&$&'), ''],
  ['three spaces', WORKFLOW.replace(/ {2}/g, '   '), ''],
  ['a comment in the last job', `${WORKFLOW}\n      # - run: npm run e2e\n`, ''],
  ['a key after the jobs', WORKFLOW, '\n# Shared\nenv:\n  A: 1\n'],
  ['markers around the document', `---\n${WORKFLOW}`, '...\n'],
])('with %s', (_, head, tail) => {
  test('what was there is kept as it was', () => {
    const edited = addTo(head + tail);
    expect(edited.slice(0, head.length)).toBe(head);
    expect(edited.slice(edited.length - tail.length)).toBe(tail);
  });

  test('the same jobs are added', () => {
    expect(readAddedJobs(head + tail)).toEqual(readAddedJobs(WORKFLOW));
  });
});

test('the added lines end as the others do', () => {
  expect(addTo(WORKFLOW.replaceAll('\n', '\r\n'))).not.toMatch(/[^\r]\n/);
});

test('the versions of the actions are kept in their comments', () => {
  expect(addTo(WORKFLOW)).toMatch(/actions\/checkout@\w{40} # v\d/);
});

test('the heal waits for every job but those that deploy', () => {
  const { checks } = readAddedJobs(`${WORKFLOW}  deploy:\n    environment: production\n`);
  expect(checks.needs).toEqual(['lint', 'test']);
});

test('a lone job is waited for, even with an environment', () => {
  const { checks } = readAddedJobs('on: pull_request\njobs:\n  test:\n    environment: ci\n');
  expect(checks.needs).toEqual(['test']);
});

test('the heal starts only after a failure, of a pull request or of the main branch', () => {
  expect(readAddedJobs(WORKFLOW).checks.if).toBe(
    "${{ failure() && (github.event_name == 'pull_request' || (github.event_name == 'push' && github.ref == 'refs/heads/main')) }}",
  );
});

test('the publishing job waits for the heal', () => {
  expect(readAddedJobs(WORKFLOW).publish.needs).toBe('knack');
});

test.each([
  ['', 'is no workflow'],
  ['on: pull_request\njobs: {}\n', 'is no workflow'],
  ['on: pull_request\njobs:\n\ttest: {}\n', 'ci.yml:3: this is not valid YAML'],
  ['on: pull_request_target\njobs:\n  test: {}\n', 'does not run on "pull_request"'],
  ['on: pull_request\njobs: { test: {} }\n', 'Put each job on lines of its own'],
  [`${WORKFLOW}  knack: {}\n`, 'has a job "knack" already'],
  [Buffer.from(WORKFLOW, 'utf16le'), 'Save it as UTF-8'],
  [Buffer.from(`# é\n${WORKFLOW}`, 'latin1'), 'Save it as UTF-8'],
])('unusable file %# is refused', (text, message) => {
  expect(() => addTo(text)).toThrow(message);
});

test.each(['ci.yml', FILE, `./${FILE}`, '.github\\workflows\\ci.yml'])('%s names the workflow', (given) => {
  expect(findWorkflow(createTree(WORKFLOW), given)).toBe(FILE);
});

test('a workflow that is not there is refused, with the nearest name', () => {
  expect(() => findWorkflow(createTree(WORKFLOW), 'ci.yaml')).toThrow(
    'There is no workflow "ci.yaml" in .github/workflows. Did you mean "ci.yml"?',
  );
});
