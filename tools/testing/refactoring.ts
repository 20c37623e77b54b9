// A workspace for the package `refactor`, from files with marks. `«old¦new»` is a change that the branch has made, and
// `‹old¦new›` one that is expected. A file whose text is empty on one side is not there.
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addMentions, compareApis, isRefactoring, listMentions, planEdits } from '#refactor';
import { Types } from '#types';
import { REPOSITORY, Sandbox } from './sandbox';

const ignore = () => {};
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const types = new Types({ runId: 'test', env: {}, logger, signal: new AbortController().signal });
afterAll(() => types.close());

export const OPTIONS = {
  strict: true,
  lib: ['es5'],
  types: [],
  jsx: 'preserve',
  module: 'esnext',
  moduleResolution: 'bundler',
};
const SETTINGS = {
  'lib/project.json': '{}',
  'app/project.json': '{}',
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      ...OPTIONS,
      paths: { '@acme/lib': ['./lib/index.ts'], '@acme/text': ['./text/index.ts'] },
    },
  }),
};

function takeSide(files: Record<string, string>, made: number, expected: number): Record<string, string> {
  const pick = (side: number) => (_: string, sides: string) => sides.split('¦')[side];
  const texts = Object.entries(files).map(([path, text]) => [
    path,
    text.replace(/‹([^›]*)›/g, pick(expected)).replace(/«([^»]*)»/g, pick(made)),
  ]);
  return Object.fromEntries(texts.filter(([, text]) => text !== ''));
}

export function openWorkspace(given: Record<string, string>, links: Record<string, string> = {}) {
  const files = { ...SETTINGS, ...given };
  const [base, branch] = [takeSide(files, 0, 0), takeSide(files, 1, 0)];
  const box = new Sandbox(branch);
  const typescript = process.env.TYPESCRIPT ?? join(REPOSITORY, 'node_modules/typescript');
  for (const [link, target] of Object.entries({ 'node_modules/typescript': typescript, ...links })) {
    mkdirSync(dirname(box.path(link)), { recursive: true });
    symlinkSync(target.startsWith('/') ? target : box.path(target), box.path(link));
  }
  const findPackage = (path: string) => {
    const [folder, name] = /^node_modules\/([^/]+)/.exec(path) ?? [];
    return folder ? { folder, name } : undefined;
  };
  const changed = Object.keys(files)
    .filter((path) => base[path] !== branch[path] || findPackage(path))
    .map((path) => ({ path, before: base[path], after: branch[path], installed: findPackage(path) }));
  const paths = Object.keys(branch).filter((path) => !/(^|\/)(node_modules|dist)\//.test(path));
  const workspace = {
    root: box.root,
    changed: new Map(changed.map((file) => [file.path, file])),
    paths: new Set(paths),
    read: (path: string) => branch[path],
    search: (texts: readonly string[]) =>
      paths.filter((path) => texts.some((text) => branch[path].includes(text))),
    mayUse: () => true,
    mayWrite: () => true,
    isGenerated: (path: string) => branch[path]?.includes('@generated'),
    listSubjects: () => [],
    types,
  };
  const names = new Set(
    Object.values(base)
      .join()
      .match(/[\w$]+/g),
  );
  return {
    workspace,
    branch,
    expected: takeSide(files, 1, 1),
    compare: () => compareApis(workspace, { names }),
  };
}

/** By title, each refactoring's doubt or `proved`, and the type of each other change. */
export async function gradeChanges(files: Record<string, string>): Promise<Record<string, string>> {
  const changes = await openWorkspace(files).compare();
  return Object.fromEntries(
    changes.map((change) => [change.title, isRefactoring(change) ? (change.doubt ?? 'proved') : change.type]),
  );
}

/** Asserts that the edits of one grade give the expected files, and gives the places that had no edit. */
export async function expectCarried(
  files: Record<string, string>,
  { grade = 'proved' as 'proved' | 'drafted', links = {}, lists = 'uses' as 'uses' | 'mentions' } = {},
): Promise<string[]> {
  const { workspace, branch, expected, compare } = openWorkspace(files, links);
  const plan = await addMentions(
    await planEdits((await compare()).filter(isRefactoring), workspace, () => true),
    workspace,
  );
  const apply = (chosen: typeof grade) => ({
    ...branch,
    ...Object.fromEntries(plan.files.map((file) => [file.path, file[chosen].text])),
  });
  expect(apply(grade)).toEqual(expected);
  if (grade === 'drafted') expect(apply('proved')).toEqual(branch);
  const edited = apply('drafted');
  const mentions = await listMentions(plan.changes, { ...workspace, read: (path) => edited[path] });
  return (lists === 'uses' ? plan.left : mentions.left).map(({ path, line }) => `${path}:${line}`).sort();
}
