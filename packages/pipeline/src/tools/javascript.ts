import { join, posix } from 'node:path';
import { toWritingForm } from '#diagnose';
import { parentOf } from '#disk';
import { type Files, pathFrom, upFrom } from './files';
import { checkAndFix, type Language, type Site, type Tool } from './tool';

const javascript: Language = {
  sources: /^(package|tsconfig)\.json$|\.([cm]?[jt]sx?|vue|svelte)$/,
  manifests: /^package\.json$/,
  dependsOn(files, manifest, name) {
    const { dependencies, devDependencies } = files.json(manifest);
    return [dependencies, devDependencies].some((list) => Object.hasOwn(Object(list), name));
  },
  programFolders: (workspace, folder) => upFrom(folder).map((up) => join(workspace, up, 'node_modules/.bin')),
  install: (name) => `npm install --save-dev ${name}`,
};

export const prettier: Tool = {
  name: 'prettier',
  language: javascript,
  configs: /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/,
  sections: { 'package.json': ({ prettier }) => prettier },
  alsoReads: /^\.(prettierignore|gitignore|editorconfig)$/,
  foundNothing: /^\[error\] No supported files were found in the directory/m,
  stages: {
    format({ files, folder }) {
      // Prettier reads only the ignore files of the folder that it starts in, unless it is given them.
      const ignores = upFrom(folder)
        .flatMap((up) => ['.gitignore', '.prettierignore'].map((name) => posix.join(up, name)))
        .filter((file) => files.has(file));
      const flags = ignores.some(parentOf) ? ignores.map((file) => `--ignore-path=${file}`) : [];
      const on = (args: string[]) => ({
        check: [['--check', ...flags, ...args]],
        fix: toWritingForm('prettier', ['--log-level=warn', ...flags, ...args]),
      });
      const whole = folder ? [pathFrom('', folder)] : ['.', '!.knack/out', '!.nx'];
      return { cwd: '', ...on(whole), forFiles: (paths) => on(['--ignore-unknown', ...paths]) };
    },
  },
};

export const biome: Tool = {
  name: 'biome',
  package: '@biomejs/biome',
  language: javascript,
  configs: /^\.?biome\.jsonc?$/,
  alsoReads: /^\.(gitignore|editorconfig)$/,
  needs: 'a config',
  foundNothing: /No files were processed in the specified paths/,
  stages: {
    format({ folder }) {
      const on = (args: string[]) => checkAndFix('biome', ['format', ...args]);
      return {
        cwd: folder,
        ...on(['.']),
        forFiles: (paths) => on(['--files-ignore-unknown=true', ...paths]),
      };
    },
    lint: ({ folder }) => ({ cwd: folder, ...checkAndFix('biome', ['lint', '.']) }),
  },
};

export const eslint: Tool = {
  name: 'eslint',
  language: javascript,
  configs: /^(eslint\.config\.[cm]?[jt]s|\.eslintrc(\.\w+)?)$/,
  sections: { 'package.json': ({ eslintConfig }) => eslintConfig },
  alsoReads: /^(\.eslintignore|eslint-suppressions\.json|tsconfig.*\.json)$/,
  needs: 'a config',
  foundNothing: /^(You are linting ".*", but all of the files matching|No files matching the pattern)/m,
  executors: /^@(nx|nrwl)\/(eslint:lint|linter:eslint)$|^@angular-eslint\/builder:lint$/,
  stages: {
    lint({ files, folder }) {
      // ESLint looks for its suppressions in the folder that it starts in, and their paths start there.
      const cwd =
        upFrom(folder).find((up) => files.has(posix.join(up, 'eslint-suppressions.json'))) ?? folder;
      return { cwd, ...checkAndFix('eslint', [pathFrom(cwd, folder)]) };
    },
  },
};

export const oxlint: Tool = {
  name: 'oxlint',
  language: javascript,
  configs: /^(\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?[jt]s)$/,
  alsoReads: /^(\.(gitignore|eslintignore)|tsconfig.*\.json)$/,
  foundNothing: /^No files found to lint/m,
  stages: {
    // Only the settings of the folder that it starts in may turn on rules that need types.
    lint: ({ folder }) => ({ cwd: '', ...checkAndFix('oxlint', [pathFrom('', folder)]) }),
  },
};

export const oxfmt: Tool = {
  name: 'oxfmt',
  language: javascript,
  configs: /^(\.oxfmtrc\.jsonc?|oxfmt\.config\.[cm]?[jt]s)$/,
  alsoReads: /^\.(prettierignore|gitignore|editorconfig)$/,
  foundNothing: /^Expected at least one target file/m,
  stages: {
    format({ folder, config }) {
      const cwd = config ? parentOf(config) : '';
      const on = (paths: string[]) => checkAndFix('oxfmt', ['--check', ...paths]);
      return { cwd, ...on([pathFrom(cwd, folder)]), forFiles: on };
    },
  },
};

export const tsc: Tool = {
  name: 'tsc',
  package: 'typescript',
  language: javascript,
  configs: /^tsconfig\.json$/,
  alsoReads: /^tsconfig.*\.json$/,
  needs: 'a config in the project',
  stages: {
    typecheck({ files, config = '', scratch }) {
      const leaves = leavesOf(files, config);
      const chained = leaves.find((leaf) => referencesOf(files, leaf).length > 0);
      if (chained)
        return { skip: `${chained} has project references, which only "tsc --build" checks, and it writes` };
      // A composite project writes its build info even with --noEmit.
      const infoOf = (leaf: string) => `${scratch}/${leaf.replaceAll('/', '_')}.tsbuildinfo`;
      const flags = (leaf: string) => ['--noEmit', '--incremental', '--tsBuildInfoFile', infoOf(leaf)];
      return { cwd: '', check: leaves.map((leaf) => ['--project', pathFrom('', leaf), ...flags(leaf)]) };
    },
  },
};

// Jest declares `jest` in every module that it loads.
export const jestTool: Tool = {
  name: 'jest',
  language: javascript,
  configs: /^jest\.config\.\w+$/,
  sections: { 'package.json': ({ jest }) => jest },
  alsoReads: /^(tsconfig.*\.json|\.swcrc|\.babelrc.*|babel\.config\.\w+)$/,
  executors: /^@(nx|nrwl)\/jest:jest$/,
  foundNothing: /^No tests found, exiting with code 1/m,
  stages: {
    test(site) {
      const { cwd, only } = scopeOf(site);
      // Jest takes a regular expression, and before version 30 tries it on absolute paths only.
      const args = ['--ci', ...only.map((path) => `(^|/)${path.replace(/[^\w/-]/g, '\\$&')}/`)];
      return {
        cwd,
        check: [[...args, '--coverage=false']],
        coverage: { args: (to) => [...args, '--coverage', `--coverageDirectory=${to}`] },
      };
    },
  },
};

export const vitest: Tool = {
  name: 'vitest',
  language: javascript,
  configs: /^vitest\.(config|workspace)\.\w+$/,
  sections: Object.fromEntries(
    ['ts', 'mts', 'js', 'mjs'].map((extension) => [`vite.config.${extension}`, /\btest\s*:/]),
  ),
  alsoReads: /^(tsconfig.*\.json|vite\.config\.\w+)$/,
  // Elsewhere it writes the snapshots that are missing.
  env: { CI: 'true' },
  executors: /^@(nx|nrwl)\/vite(st)?:test$/,
  foundNothing: /^No test files found, exiting with code 1/m,
  stages: {
    test(site) {
      const { cwd, only } = scopeOf(site);
      const args = ['run', ...only.map((path) => `${path}/`)];
      return {
        cwd,
        check: [[...args, '--coverage.enabled=false']],
        coverage: {
          args: (to) => [...args, '--coverage.enabled', `--coverage.reportsDirectory=${to}`],
          needs: '@vitest/coverage-v8',
        },
      };
    },
  },
};

/** A test runner starts where its settings are, and is held to the project if that is further up. */
function scopeOf({ files, folder, config }: Site): { cwd: string; only: string[] } {
  const manifest = upFrom(folder).find((up) => files.has(posix.join(up, 'package.json')));
  const cwd = config ? parentOf(config) : (manifest ?? folder);
  return { cwd, only: cwd === folder ? [] : [pathFrom(cwd, folder)] };
}

/** `tsc` passes at once on a tsconfig.json that only lists others, so those are checked in its place. */
function leavesOf(files: Files, config: string, seen = new Set<string>()): string[] {
  if (seen.has(config)) return [];
  seen.add(config);
  const { files: listed, include = [] } = files.json<{ files: string[]; include: string[] }>(config);
  const references = referencesOf(files, config);
  const onlyLists = references.length > 0 && listed?.length === 0 && include.length === 0;
  if (!onlyLists) return [config];
  const own = references.filter((path) => !pathFrom(parentOf(config), path).startsWith('..'));
  return own.length > 0 ? own.flatMap((path) => leavesOf(files, path, seen)) : [config];
}

function referencesOf(files: Files, config: string): string[] {
  const { references = [] } = files.json<{ references: { path: string }[] }>(config);
  return references.map(({ path }) =>
    posix.join(parentOf(config), path, path.endsWith('.json') ? '' : 'tsconfig.json'),
  );
}
