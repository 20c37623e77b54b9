import type { FileEdit } from './edit';

const SETTINGS = [
  /^(?:[tj]sconfig.*|biome|nx|project|pyrightconfig|eslint-suppressions|\.oxlintrc|deno)\.jsonc?$/,
  /^(?:jest|vitest|vite|eslint|prettier|babel|playwright|cypress|karma|ava|stylelint)[.-](?:.*\.)?(?:config|conf|preset|setup|workspace)\.(?:\w+\.)?\w+$/,
  /^\.(?:eslintrc|prettierrc|babelrc|swcrc|mocharc|stylelintrc|nycrc|c8rc|golangci|coveragerc|flake8|pylintrc|editorconfig|rspec|rubocop)/,
  /^\.(?:git|nx|eslint|prettier|stylelint)ignore$/,
  /^(?:\.?(?:pytest|mypy|tox)\.ini|\.?(?:ruff|clippy|rustfmt)\.toml|setup\.cfg|(?:conftest|noxfile)\.py|(?:GNU)?[Mm]akefile|[Jj]ustfile)$/,
];
const MANIFEST_KEYS = [
  'scripts',
  'nx',
  'jest',
  'eslintConfig',
  'eslintIgnore',
  'prettier',
  'mocha',
  'ava',
  'c8',
  'nyc',
];
const TOML_TABLES =
  /^\[+(?:tool\.(?:pytest|mypy|ruff|pyright|basedpyright|coverage|black|isort|pylint|tox)|lints|test)\b/;

/** Whether an edit changes how a check runs, or what it looks at. */
export function changesSettings({ path, before, after }: FileEdit): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const partOf =
    name === 'package.json' ? manifestPart : /^(?:pyproject|Cargo)\.toml$/.test(name) ? tomlPart : undefined;
  if (!partOf) return SETTINGS.some((pattern) => pattern.test(name));
  const [old, current] = [partOf(before ?? ''), partOf(after ?? '')];
  // Mending a manifest that could not be read is no change of its settings.
  return old !== undefined && old !== current;
}

function manifestPart(text: string): string | undefined {
  try {
    const manifest = Object(JSON.parse(text.replace(/^\ufeff/, '') || '{}')) as Record<string, unknown>;
    return JSON.stringify(MANIFEST_KEYS.map((key) => manifest[key]));
  } catch {
    return undefined;
  }
}

function tomlPart(text: string): string {
  const tables = text.split(/^(?=\[)/m).filter((table) => TOML_TABLES.test(table));
  return tables.join('').replace(/\s+/g, '');
}
