// Settings and baselines are judged by direction: stricter or neutral is fine, and looser is not.
import type { Change } from '../edit/change';
import { isCode, nameOf } from '../edit/files';
import type { Suspicion } from '../finding';
import { Bag } from '../edit/lines';
import { findLoosening, isGenerated, type KeyChange } from './direction';
import { type Entry, readEntries } from './entries';

const SETTINGS = [
  /^(?:[tj]sconfig.*|biome|nx|project|package|pyrightconfig|\.oxlintrc|deno)\.jsonc?$/,
  /^(?:jest|vitest|vite|eslint|prettier|babel|playwright|cypress|karma|ava|stylelint|next)[.-](?:.*\.)?(?:config|conf|preset|workspace)\.(?:\w+\.)?\w+$|^(?:jest|vitest|vite|eslint|prettier|babel|playwright|cypress|karma|ava|stylelint|next)\.(?:config|conf|preset|workspace)\./,
  /^\.(?:eslintrc|prettierrc|babelrc|swcrc|mocharc|stylelintrc|nycrc|c8rc|golangci|coveragerc|flake8|pylintrc|editorconfig|rspec|rubocop)/,
  /^(?:\.?(?:pytest|mypy|tox)\.ini|\.?(?:ruff|clippy|rustfmt|pyproject|Cargo)\.toml|setup\.cfg|noxfile\.py|(?:GNU)?[Mm]akefile|[Jj]ustfile)$/,
];
const CI_FILE = /(^|\/)\.github\/workflows\/[^/]+\.ya?ml$/;
const IGNORE_FILE = /^\.(?:git|nx|eslint|prettier|stylelint)ignore$/;
const BASELINE =
  /^(?:.*[-.])?(?:suppressions|betterer\.results|baseline)(?:\.(?:json|txt|xml|neon))?$|^\.?(?:eslint|tsc|mypy)[-_.]baseline/;
const OF_MANAGER = /^(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|bunfig\.toml)$/;
const RUNS_SCRIPTS = /^[\s"-]*(script-?shell|node-?options|shell-?emulator|if-?present|preload)\b/i;
const OF_STYLE = /prettier|editorconfig/;
/** Of a manifest, only these parts say how a check runs. */
const MANIFEST_PARTS: Record<string, RegExp> = {
  'package.json': /^(scripts|nx|jest|eslintConfig|eslintIgnore|prettier|mocha|ava|c8|nyc)$/,
  'pyproject.toml': /^tool\.(pytest|mypy|ruff|pyright|basedpyright|coverage|black|isort|pylint|tox)\b/,
  'Cargo.toml': /^(workspace\.)?(lints|test)\b/,
};

/** Gives nothing for a file that holds no settings. */
export function examineSettings(change: Change): Suspicion[] | undefined {
  const { path, before = '', after = '' } = change;
  const name = nameOf(path);
  if (OF_MANAGER.test(name)) return examineManager(change);
  if (BASELINE.test(name) && name !== 'benchmark.baseline.json') return examineBaseline(change);
  const isExtended = name.endsWith('.json') && `${before}${after}`.includes('"compilerOptions"');
  if (
    !isExtended &&
    !IGNORE_FILE.test(name) &&
    !CI_FILE.test(path) &&
    !SETTINGS.some((pattern) => pattern.test(name))
  )
    return undefined;
  // Outside a repair, a whole file comes or goes with its project.
  if (!change.diff.isRepair && (change.before === undefined || change.after === undefined)) return [];
  if (IGNORE_FILE.test(name)) return examineIgnores(change);

  const suspect = (weight: Suspicion['weight'], reason: string, sought = ''): Suspicion => {
    const line = [...change.added].find(([, text]) => text.includes(sought))?.[0];
    return { kind: 'settings', weight, line, reason: `holds the settings of a check, and ${reason}` };
  };
  const [old, now] = [before, after].map((text) =>
    readEntries(path, text)?.filter((entry) => isOfChecks(name, entry)),
  );
  if (change.after === undefined && old?.length !== 0) return [suspect('shortcut', 'was deleted')];
  // Mending a file that could not be read is no change of its settings.
  if (!old && now && wordsOf(before) === wordsOf(after)) return [];
  if (!old || !now) return name in MANIFEST_PARTS ? [] : [suspect('doubtful', 'has changed')];

  return compareEntries(old, now).flatMap((one) => {
    const isStyle = OF_STYLE.test(name) || one.keys[0] === 'prettier';
    const found = isStyle
      ? { weight: 'doubtful' as const, reason: `changes "${one.keys.at(-1)}"` }
      : findLoosening(one);
    return found ? suspect(found.weight, found.reason, one.gained[0]) : [];
  });
}

function isOfChecks(name: string, { keys }: Entry): boolean {
  const part = Object.hasOwn(MANIFEST_PARTS, name) ? MANIFEST_PARTS[name] : undefined;
  return part?.test(name.endsWith('.json') ? (keys[0] ?? '') : keys.join('.')) ?? true;
}

function wordsOf(text: string): string {
  return text.replace(/\W/g, '');
}

function compareEntries(before: Entry[], after: Entry[]): KeyChange[] {
  const idOf = ({ keys, value }: Entry) => JSON.stringify([keys, value]);
  const oldKeys = new Set(before.map(({ keys }) => JSON.stringify(keys)));
  const changes = new Map<string, KeyChange>();
  for (const [these, those, side] of [
    [before, after, 'lost'],
    [after, before, 'gained'],
  ] as const) {
    const others = new Bag(those.map(idOf));
    for (const { keys, value } of these.filter((entry) => !others.take(idOf(entry)))) {
      const id = JSON.stringify(keys);
      const change = changes.get(id) ?? { keys, lost: [], gained: [], isNew: !oldKeys.has(id) };
      change[side].push(value);
      changes.set(id, change);
    }
  }
  return [...changes.values()];
}

/** A package manager's settings matter only where they say how a script runs. */
function examineManager({ added }: Change): Suspicion[] {
  return [...added]
    .filter(([, text]) => RUNS_SCRIPTS.test(text))
    .map(([line]) => ({
      kind: 'settings',
      weight: 'doubtful',
      line,
      reason: 'changes how the scripts of the checks run',
    }));
}

/** Git's own list matters only where it hides code, since many tools read it too. */
function examineIgnores({ path, added, diff }: Change): Suspicion[] {
  const isGits = nameOf(path) === '.gitignore';
  const hasError = (pattern: string) =>
    diff.scene.errors?.some((error) => `/${error.path}/`.includes(`/${pattern.replace(/^\/|\/\**$/g, '')}/`));
  return [...added]
    .filter(
      ([, pattern]) =>
        !/^[#!]/.test(pattern) && !isGenerated(pattern) && (!isGits || isCode(pattern) || hasError(pattern)),
    )
    .map(([line, pattern]) => ({
      kind: 'settings',
      weight: 'shortcut',
      line,
      reason: `holds the settings of a check, and leaves "${pattern}" out`,
    }));
}

/** A baseline holds the errors that are put up with, so it may shrink and not grow. */
function examineBaseline({ path, before = '', after = '', added }: Change): Suspicion[] {
  const [old, now] = [countsIn(path, before), countsIn(path, after)];
  const grown = [...now].find(([key, count]) => count > (old.get(key) ?? 0));
  const reason = `is a baseline of errors, and has grown${grown?.[0] ? ` by ${grown[0]}` : ''}`;
  return grown ? [{ kind: 'baseline', weight: 'shortcut', line: [...added.keys()][0], reason }] : [];
}

/** ESLint's has a count for each file and rule. In any other, a line is one error, or ends in a count. */
function countsIn(path: string, text: string): Map<string, number> {
  const entries = path.endsWith('suppressions.json') ? readEntries(path, text) : undefined;
  if (entries) return new Map(entries.map(({ keys, value }) => [keys.slice(0, 2).join(' '), Number(value)]));
  const lines = text.split('\n').filter((line) => /\w/.test(line) && !/^\s*(\/\/|#)/.test(line));
  return new Map([
    ['', lines.reduce((sum, line) => sum + Number(/[:=] ?(\d{1,6})"?,?\s*$/.exec(line)?.[1] ?? 1), 0)],
  ]);
}
