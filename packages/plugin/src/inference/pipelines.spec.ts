import { Files, cacheBusterOfPipeline } from '#stages';
import { type Contents, Sandbox } from '../../../../tools/testing/sandbox';
import { inferPipelines } from './pipelines';
import { projectReader } from './projects';

/** The inferred target of each project, by its root. */
function infer(contents: Contents, nxJson: object = {}) {
  const files = new Files(new Sandbox(contents).root);
  const survey = { matched: Object.keys(contents), files, nxJson, projectAt: projectReader(files) };
  const projects = inferPipelines(survey, 'pipeline').flatMap(([, result]) =>
    Object.entries(result.projects ?? {}),
  );
  return Object.fromEntries(projects.map(([root, { targets }]) => [root, targets?.pipeline]));
}

const TESTED = { 'a/project.json': { targets: { test: { command: 'true' } } } };

test('gives a pipeline only to projects that have something to check, and none of their own', () => {
  const inferred = infer({
    ...TESTED,
    'package.json': { workspaces: ['packages/*'], scripts: { test: 'true' } },
    'packages/scripted/package.json': { name: 'scripted', scripts: { lint: 'true' } },
    'packages/hidden/package.json': {
      name: 'hidden',
      scripts: { lint: 'true' },
      nx: { includedScripts: [] },
    },
    'packages/own/package.json': { name: 'own', scripts: { lint: 'true', pipeline: 'true' } },
    'a/fixture/package.json': { name: 'no-project', scripts: { lint: 'true' } },
    'empty/project.json': {},
  });
  expect(Object.keys(inferred)).toEqual(['a', 'packages/scripted']);
});

test.each([
  [{ targetDefaults: { test: { cache: true } } }, true],
  [{ targetDefaults: { 'te*': { cache: true } } }, true],
  [{}, false],
  [{ targetDefaults: { test: { cache: true }, 'nx:run-commands': { cache: false } } }, false],
  [{ targetDefaults: { test: { cache: true, executor: 'other:jest' } } }, false],
  [{ targetDefaults: { test: [{ cache: true, filter: { projects: ['b'] } }] } }, false],
  [{ targetDefaults: { test: { cache: true, inputs: ['...'] } } }, false],
  [
    { targetDefaults: { test: { cache: true } }, plugins: ['nx-knack', { plugin: '@nx/jest/plugin' }] },
    false,
  ],
])('with %j in nx.json, caching is %s', (nxJson, cache) => {
  expect(infer(TESTED, nxJson).a?.cache).toBe(cache);
});

test('breaks no graph over a faulty file or option', () => {
  const inferred = infer({
    'a/project.json': {},
    'a/tsconfig.json': '{ "extends": ',
    'b/project.json': { targets: { pipeline: { options: { use: { test: 'nothing' } } } } },
    'c/project.json': '{',
    'd/project.json': { targets: { test: null } },
  });
  expect(inferred.a).toMatchObject({
    cache: false,
    metadata: { description: expect.stringContaining('a/tsconfig.json:1') },
  });
  expect(inferred.b?.cache).toBe(false);
  expect(inferred).not.toHaveProperty('c');
});

test('lets a pass that was made on late edits be disowned', () => {
  expect(infer(TESTED).a?.inputs).toContainEqual({ env: cacheBusterOfPipeline('a') });
});
