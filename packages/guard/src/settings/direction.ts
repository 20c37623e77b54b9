// Whether a changed setting makes a check ask less. One that no rule here knows is neutral.
import type { Diff } from '../edit/change';
import { compareCommands } from './commands';
import { findDoubt } from './doubts';
import { doubt, type KeyChange, type Loosening, looser } from './loosening';
import { spellPattern } from './patterns';
import type { Setting } from './read';
import { findNarrowing, selectsFiles } from './selection';

const STRICT =
  /^(strict\w*|no(?!Emit|Check|ErrorTruncation|Lib|Resolve|de|t|rm|n|External)[A-Z]\w+|checkJs|check(Unknown\w+|-coverage)|fullTemplateTypeCheck|typeCheck\w*|exactOptionalPropertyTypes|useUnknownInCatchVariables|alwaysStrict|verbatimModuleSyntax|isolatedDeclarations|erasableSyntaxOnly|forceConsistentCasingInFileNames|(disallow|warn|check_untyped|no_implicit)_\w+|xfail_strict|forbidOnly|diagnostics|enabled|collectCoverage|requireAssertions)$/;
const LAX =
  /^(noCheck|allowUnreachableCode|allowUnusedLabels|suppress\w+Errors|passWithNoTests|ignore_errors|ignore_missing_imports|dangerously\w+|ignore\w+Errors|ignoreDuringBuilds|transpileOnly|skipTypeCheck|skipTemplateCodegen|continue-on-error|quiet|update|updateSnapshot|warnOnly|allowOnly|autoUpdate|force)$/;
const COMMAND = /^(commands?|executor|run|addopts|args)$/;
/** No check's verdict follows from what stands under these. */
const UNREAD = /^(?:optimizeDeps|watch|namedInputs|release)$/;

/** One name for what the test runners each call otherwise. */
const SAME_KEYS: [RegExp, string][] = [
  [/^(?:jest|test|mocha|ava|eslintConfig|prettier|overrides|languageOptions)\./g, ''],
  [/^test(?:Path)?Ignore(?:Patterns)?$/, 'exclude'],
  [/^(?:testMatch|testRegex|spec)$/, 'include'],
  [/^coverageThreshold\.global\./, 'coverage.thresholds.'],
  [/^coveragePathIgnorePatterns$/, 'coverage.exclude'],
  [/^collectCoverageFrom$/, 'coverage.include'],
  [/^collectCoverage$/, 'coverage.enabled'],
];

export function spellKey({ keys, tool }: Setting): string {
  const key = keys.join('.');
  return tool === 'tasks'
    ? key
    : SAME_KEYS.reduce((name, [pattern, same]) => name.replace(pattern, same), key);
}

export function spellValue({ keys, tool, value }: Setting): string {
  const key = String(keys.at(-1));
  return tool === 'test' && selectsFiles(key) ? spellPattern(value) : value.replace(/^\.\//, '');
}

export function findLoosening(change: KeyChange, diff: Diff): Loosening | undefined {
  const { keys, tool } = change.setting;
  if (keys.some((key) => UNREAD.test(key))) return undefined;
  if (keys.at(-2) === 'scripts' || COMMAND.test(String(keys.at(-1)))) return compareCommands(change, diff);
  const found = findSwitch(change) ?? (tool === 'ci' ? undefined : findNarrowing(change, diff));
  // People change these for many reasons. Only in a repair is the reason known.
  if (!diff.isRepair) return found?.weight === 'shortcut' ? found : undefined;
  return found ?? findDoubt(change, diff);
}

function findSwitch({ setting: { keys }, lost, gained, kept }: KeyChange): Loosening | undefined {
  const key = String(keys.at(-1));
  const has = (values: string[], pattern: RegExp) => values.some((value) => pattern.test(value));
  if (STRICT.test(key) && keys.at(-2) !== 'cache')
    return (has(lost, /^true$/i) && !has(kept, /^true$/i)) || has(gained, /^false$/i)
      ? looser('turns off a setting', key)
      : undefined;
  if (LAX.test(key)) return has(gained, /^true$/i) ? looser('turns on a setting', key) : undefined;
  if (keys.includes('extendedDiagnostics'))
    return has(gained, /^suppress$/) || has(lost, /^error$/) ? looser('turns off a setting', key) : undefined;
  const [before, after] = [Number(lost[0] ?? 0), Number(gained[0] ?? 0)];
  if (/threshold|fail[_-]under|atLeast|^(lines|branches|functions|statements)$/i.test(keys.join())) {
    if (before > 0 && Number.isNaN(after)) return doubt('may lower a limit', key);
    return after < before ? looser('lowers a limit', key) : undefined;
  }
  const isLimit = /^(max-?warnings|retry|retries|(max-)?line-length)$/i.test(key);
  return isLimit && (after > before || after < 0 || (key === 'maxWarnings' && gained.length === 0))
    ? doubt('raises a limit', key)
    : undefined;
}
