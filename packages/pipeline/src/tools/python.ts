import { delimiter, join } from 'node:path';
import { parentOf } from '#disk';
import { pathFrom, upFrom } from './files';
import { checkAndFix, type Language, type Tool } from './tool';

const BIN = process.platform === 'win32' ? 'Scripts' : 'bin';

const python: Language = {
  sources: /^pyproject\.toml$|\.pyi?$/,
  manifests: /^(pyproject\.toml|setup\.cfg|Pipfile|.*requirements.*\.(txt|in))$/,
  locks: /^((uv|poetry|pdm|Pipfile)\.lock|pylock.*\.toml|\.python-version)$/,
  dependsOn: (files, manifest, name) =>
    new RegExp(`(^\\s*|["'])${name}\\s*([=<>~!;["'#]|$)`, 'm').test(
      files.text(manifest).replace(/^\s*#.*/gm, ''),
    ),
  programFolders: (workspace, folder, env) => [
    ...upFrom(folder).flatMap((up) => ['.venv', 'venv'].map((name) => join(workspace, up, name, BIN))),
    ...(env.VIRTUAL_ENV ? [join(env.VIRTUAL_ENV, BIN)] : []),
    ...(env.PATH ?? '').split(delimiter).filter(Boolean),
  ],
  install: (name) => `pip install ${name}`,
  env: { PYTHONDONTWRITEBYTECODE: '1' },
};

export const ruff: Tool = {
  name: 'ruff',
  language: python,
  configs: /^\.?ruff\.toml$/,
  sections: { 'pyproject.toml': /^\[tool\.ruff[.\]]/m },
  alsoReads: /^\.(gitignore|ignore)$/,
  stages: {
    format: ({ folder }) => ({
      cwd: folder,
      ...checkAndFix('ruff', ['format', '--check', '--no-cache', '.']),
      forFiles(paths) {
        const args = [
          '--no-cache',
          '--force-exclude',
          ...paths.filter((path) => /\.(pyi?|ipynb)$/.test(path)),
        ];
        return args.length > 2
          ? checkAndFix('ruff', ['format', '--check', ...args])
          : { check: [], fix: undefined };
      },
    }),
    lint: ({ folder }) => ({
      cwd: folder,
      // The settings may say "fix = true".
      ...checkAndFix('ruff', ['check', '--no-fix', '--no-cache', '.']),
    }),
  },
};

export const pyright: Tool = {
  name: 'pyright',
  language: python,
  configs: /^pyrightconfig\.json$/,
  sections: { 'pyproject.toml': /^\[tool\.pyright[.\]]/m },
  stages: {
    typecheck({ folder, config }) {
      const cwd = config ? parentOf(config) : folder;
      return { cwd, check: [cwd === folder ? [] : [pathFrom(cwd, folder)]] };
    },
  },
};

export const mypy: Tool = {
  name: 'mypy',
  language: python,
  configs: /^\.?mypy\.ini$/,
  sections: { 'pyproject.toml': /^\[\[?tool\.mypy[.\]]/m, 'setup.cfg': /^\[mypy[-\]]/m },
  foundNothing: /^There are no \.py\[i\] files in directory/m,
  stages: {
    typecheck({ files, folder, config, scratch }) {
      // Paths in the settings are read from the current folder, so mypy starts where they are.
      const cwd = config ? parentOf(config) : folder;
      const listsFiles =
        cwd === folder && /^\[(tool\.)?mypy\]((?!^\[)[^])*^files\s*=/m.test(config ? files.text(config) : '');
      const paths = listsFiles ? [] : [pathFrom(cwd, folder)];
      return { cwd, check: [[`--cache-dir=${pathFrom(cwd, `${scratch}/mypy`)}`, ...paths]] };
    },
  },
};

export const pytest: Tool = {
  name: 'pytest',
  language: python,
  configs: /^(\.?pytest\.(ini|toml)|conftest\.py)$/,
  sections: {
    'pyproject.toml': /^\[tool\.pytest[.\]]/m,
    'setup.cfg': /^\[tool:pytest\]/m,
    'tox.ini': /^\[pytest\]/m,
  },
  foundNothing: /^=* ?no tests ran in /m,
  stages: {
    test({ folder }) {
      const args = ['-p', 'no:cacheprovider'];
      return {
        cwd: folder,
        check: [args],
        coverage: {
          args: (to) => [...args, '--cov=.', '--cov-report=term', `--cov-report=xml:${to}/coverage.xml`],
          env: (to) => ({ COVERAGE_FILE: `${to}/.coverage` }),
          needs: 'pytest-cov',
        },
      };
    },
  },
};
