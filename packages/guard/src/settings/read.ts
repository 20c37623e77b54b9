// Which files hold the settings of a check, and of which tool.
import type { Change } from '../edit/change';
import { isProgram, isTestFile, nameOf } from '../edit/files';
import { type Entry, readEntries } from './entries';
import { listNamedFiles } from './named-files';

/** Settings may move between the files of one tool. */
export type Tool = 'typescript' | 'lint' | 'test' | 'format' | 'tasks' | 'ci' | 'other';

const configOf = (tools: string) =>
  new RegExp(
    String.raw`^(?:${tools})[.-](?:.*\.)?(?:config|conf|preset|workspace|shared|base)\.(?:\w+\.)?\w+$`,
  );

const FILES: [RegExp, Tool][] = [
  [/^[tj]sconfig.*\.jsonc?$/, 'typescript'],
  [/^\.(?:eslintrc|eslintignore|stylelintrc|oxlintrc)|^biome\.jsonc?$/, 'lint'],
  [configOf('eslint|stylelint|oxlint'), 'lint'],
  [/^\.(?:mocharc|nycrc|c8rc)/, 'test'],
  [configOf('jest|vitest|vite|playwright|cypress|karma|ava'), 'test'],
  [/^\.(?:prettierrc|editorconfig)|^prettier\.config\./, 'format'],
  [/^(?:nx|project|package|turbo|lerna|deno|angular)\.jsonc?$|^pnpm-workspace\.yaml$/, 'tasks'],
  [configOf('babel|next|svelte|astro|nuxt|knip'), 'other'],
  [
    /^(?:pyrightconfig|knip)\.jsonc?$|^\.(?:babelrc|swcrc|golangci|coveragerc|flake8|pylintrc|rspec|rubocop)/,
    'other',
  ],
  [
    /^(?:\.?(?:pytest|mypy|tox)\.ini|\.?(?:ruff|clippy|rustfmt|pyproject|Cargo)\.toml|setup\.cfg|noxfile\.py)$/,
    'other',
  ],
  [/^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile)$/, 'other'],
];
const CI_FILE = /(^|\/)\.github\/workflows\/[^/]+\.ya?ml$/;
const TOOLS_BY_CATEGORY: Record<string, Tool> = {
  typecheck: 'typescript',
  lint: 'lint',
  test: 'test',
  format: 'format',
};

/** Of a manifest, only these parts say how a check runs. */
const MANIFEST_PARTS: Record<string, [RegExp, Tool][]> = {
  'package.json': [
    [/^(?:scripts|nx|workspaces|config|main|types|exports|imports)\b/, 'tasks'],
    [/^(?:jest|mocha|ava|c8|nyc)\b/, 'test'],
    [/^eslint(?:Config|Ignore)\b/, 'lint'],
    [/^prettier\b/, 'format'],
    [/^(?:typeCoverage|knip)\b/, 'other'],
  ],
  'pnpm-workspace.yaml': [[/^packages$/, 'tasks']],
  'pyproject.toml': [
    [/^tool\.(pytest|mypy|ruff|pyright|basedpyright|coverage|black|isort|pylint|tox)\b/, 'other'],
  ],
  'Cargo.toml': [[/^(workspace\.)?(lints|test)\b/, 'other']],
};

export interface Setting extends Entry {
  tool: Tool;
  path: string;
}

/** A side is absent where the file cannot be read. */
export interface SettingsEdit {
  change: Pick<Change, 'path' | 'before' | 'after' | 'added'>;
  tool: Tool;
  before?: Setting[];
  after?: Setting[];
}

/** Gives nothing for a file that holds no settings. */
export function readSettingsEdit(change: Change): SettingsEdit | undefined {
  const tool = findTool(change);
  if (!tool) return undefined;
  const { path, before, after, added } = change;
  return {
    change: { path, before, after, added },
    tool,
    before: readSettings(path, before, tool),
    after: readSettings(path, after, tool),
  };
}

export function readSettings(path: string, text: string | undefined, tool: Tool): Setting[] | undefined {
  const name = nameOf(path);
  const parts = isManifest(path) ? MANIFEST_PARTS[name] : undefined;
  return readEntries(path, text ?? '', { hasBlocks: tool === 'lint' || name === 'package.json' })?.flatMap(
    (entry) => {
      const owner = parts ? parts.find(([pattern]) => pattern.test(entry.keys.join('.')))?.[1] : tool;
      return owner ? { ...entry, tool: owner, path } : [];
    },
  );
}

export function isManifest(path: string): boolean {
  return Object.hasOwn(MANIFEST_PARTS, nameOf(path));
}

function findTool({ path, before = '', after = '', diff }: Change): Tool | undefined {
  const name = nameOf(path);
  const known = FILES.find(([pattern]) => pattern.test(name))?.[1];
  if (known) return known;
  if (CI_FILE.test(path)) return 'ci';
  const text = before + after;
  if (name.endsWith('.json') && text.includes('"compilerOptions"')) return 'typescript';
  // A monorepo keeps what its projects share in a package or a folder of its own.
  if (
    (/lint|config|preset/i.test(path) || !isProgram(path)) &&
    !isTestFile({ path }) &&
    /^[ \t]*["']?rules["']?: *\{/m.test(text) &&
    /['"](?:error|warn|off)['"]/.test(text)
  )
    return 'lint';
  const named = listNamedFiles(diff).find(
    (file) => file.path === path && /^-(?:c|p|-config|-project|-ignore-path)$/.test(file.flag),
  );
  return named && name !== '.gitignore' && name !== '.prettierignore'
    ? (TOOLS_BY_CATEGORY[String(named.category)] ?? 'other')
    : undefined;
}
