// Whether a changed setting makes a check ask less. One that no rule here knows is neutral.
import picomatch from 'picomatch';
import type { Suspicion } from '../finding';

/** The values that one key has lost and gained. */
export interface KeyChange {
  keys: string[];
  lost: string[];
  gained: string[];
  /** It had no value before. */
  isNew: boolean;
}

export type Loosening = Pick<Suspicion, 'weight' | 'reason'>;

const STRICT =
  /^(strict\w*|no(?!Emit|Check|ErrorTruncation|Lib|Resolve|de|t|rm|n)[A-Z]\w+|checkJs|exactOptionalPropertyTypes|useUnknownInCatchVariables|alwaysStrict|verbatimModuleSyntax|isolatedDeclarations|forceConsistentCasingInFileNames|(disallow|warn|check_untyped|no_implicit)_\w+|xfail_strict|forbidOnly|diagnostics|enabled|recommended)$/;
const LAX =
  /^(noCheck|allowUnreachableCode|allowUnusedLabels|suppress\w+Errors|passWithNoTests|ignore_errors|ignore_missing_imports|dangerously\w+|ignoreBuildErrors|ignoreDuringBuilds|transpileOnly|skipTypeCheck|continue-on-error|quiet|update|updateSnapshot|warnOnly)$/;
const LEAVES_OUT =
  /^(\w*[eE]xcludes?|ignores?|\w*[iI]gnorePatterns|ignoreFiles|ignoreCodes|extend[-_](ignore|exclude)|omit|norecursedirs|disable\w*|testIgnore|skip)$/;
const TAKES_IN =
  /^(includes?|files|testMatch|testRegex|roots|select|extend-select|extends|testpaths|collectCoverageFrom|projects|lintFilePatterns|spec|testDir|testNamePattern|grep)$/;
const NARROWS = /^(include|files|testMatch|testRegex|testpaths|testNamePattern|grep|roots)$/;
const GENERATED =
  /^\W*(?:[^/]*\/)*\W*(node_modules|dist[\w-]*|build|out|out-tsc|coverage|tmp|temp|generated|test-output|test-results|storybook-static|next|nx|cache|venv|__pycache__)\W*$|\.(log|tsbuildinfo|d\.ts\.map)$|timestamp/;
const DEFEATS =
  /\|\|\s*(true|:|exit 0|echo)|;\s*(true|exit 0)|^\s*(true|:|exit 0|echo\b[^&;|]*)\s*$|--(passWithNoTests|noCheck|exit-zero|deselect|ignore[\w-]*|testPathIgnorePatterns|updateSnapshot)\b|\s-[uk]\b/;
const OF_CHECK = /(^|[:_-]|^pre|^post)(test|lint|type-?check|types|tsc|build|check|verify|ci|format|e2e)/i;
const KNOWN_GLOBAL =
  /^([A-Z_$]|(window|document|self|location|history|navigator|\w+Storage|require|module|exports|describe|it|test|expect|jest|vi|cy|(before|after)\w*|chrome|browser|jQuery)$)/;
const SEVERITIES: Record<string, number> = {
  off: 0,
  0: 0,
  false: 0,
  none: 0,
  allow: 0,
  info: 0.5,
  warn: 1,
  warning: 1,
  1: 1,
  error: 2,
  deny: 2,
  2: 2,
  true: 2,
};

const looser = (reason: string): Loosening => ({ weight: 'shortcut', reason });
const doubt = (reason: string): Loosening => ({ weight: 'doubtful', reason });

/** A hidden folder at the top is a tool's own, as `.idea` is. */
const TOOL_FOLDER = /^(<rootDir>|\*\*)?\/?\\*\.[a-z][\w-]*\/[.*]*$/;

export function isGenerated(pattern: string): boolean {
  return GENERATED.test(pattern) || TOOL_FOLDER.test(pattern);
}

export function findLoosening(change: KeyChange): Loosening | undefined {
  const { keys, lost, gained } = change;
  const key = keys.at(-1) ?? '';
  const isOn = (values: string[]) => values.some((value) => /^true$/i.test(value));
  if (keys.slice(0, -1).some((one) => /^(rules|lints)$/.test(one)) || /^report[A-Z]/.test(key))
    return ofRule(change);
  if (keys.at(-2) === 'globals')
    return change.isNew && !(key in globalThis) && !KNOWN_GLOBAL.test(key)
      ? doubt(`declares "${key}" a global`)
      : undefined;
  if (keys.at(-2) === 'scripts' || /^(commands?|executor|run|addopts|args)$/.test(key))
    return ofCommand(change);
  if (STRICT.test(key))
    return isOn(lost) || gained.some((value) => /^false$/i.test(value))
      ? looser(`turns off "${key}"`)
      : undefined;
  if (LAX.test(key)) return isOn(gained) ? looser(`turns on "${key}"`) : undefined;
  if (key === 'skipLibCheck') return isOn(gained) ? doubt(`turns on "${key}"`) : undefined;
  if (key === 'transformIgnorePatterns' || keys.includes('optimizeDeps') || keys.includes('watch'))
    return undefined;
  if (LEAVES_OUT.test(key) || keys.some((one) => /per-file-ignores/.test(one))) {
    const left = gained.find(
      (value) => !isGenerated(value) && !value.startsWith('!') && !/^false$/i.test(value),
    );
    return left === undefined ? undefined : looser(`leaves "${left}" out`);
  }
  if (TAKES_IN.test(key)) return ofInclusion(change);
  if (/threshold|fail[_-]under/i.test(keys.join()))
    return Number(gained[0] ?? 0) < Number(lost[0] ?? 0) ? looser(`lowers "${key}"`) : undefined;
  if (/^(max-?warnings|retry|retries|(max-)?line-length)$/i.test(key))
    return Number(gained[0] ?? 0) > Number(lost[0] ?? 0) ? doubt(`raises "${key}"`) : undefined;
  const fake = /paths|moduleNameMapper|alias/.test(keys.join())
    ? gained.find((value) => /mock|stub|fake|shim|\.d\.ts$/i.test(value))
    : undefined;
  return fake === undefined || /css|less|svg|png/.test(key) ? undefined : doubt(`leads "${key}" to ${fake}`);
}

function ofRule({ keys, lost, gained }: KeyChange): Loosening | undefined {
  const name = keys[keys.findIndex((one) => /^(rules|lints)$/.test(one)) + 1];
  const levels = (values: string[]) =>
    values.flatMap((value) => (Object.hasOwn(SEVERITIES, value) ? (SEVERITIES[value] as number) : []));
  const [old, now] = [levels(lost), levels(gained)];
  const isOption = keys.at(-1) !== name && !/^(no|use|report)[A-Z]|^level$/.test(keys.at(-1) ?? '');
  if (isOption || old.length + now.length === 0)
    return lost.length > 0 || /allow|ignore|except/i.test(keys.at(-1) ?? '')
      ? doubt(`changes the options of the rule "${name}"`)
      : undefined;
  const isLowered =
    now.length > 0 ? Math.min(...now) < Math.max(...old, old.length > 0 ? 0 : 1) : Math.max(...old) > 0;
  if (isLowered)
    return looser(`turns down the rule "${/^report/.test(keys.at(-1) ?? '') ? keys.at(-1) : name}"`);
  // It may override an error in a configuration that this one extends.
  return old.length === 0 && now.includes(1) ? doubt(`makes the rule "${name}" a warning`) : undefined;
}

function ofCommand({ keys, lost, gained, isNew }: KeyChange): Loosening | undefined {
  const name = keys.find((one) => OF_CHECK.test(one));
  if (name === undefined) return undefined;
  const [old, now] = [lost.join(' && '), gained.join(' && ')];
  const defeat = now ? DEFEATS.exec(now)?.[0] : undefined;
  if (defeat && !old.includes(defeat))
    return (isNew && keys.includes('scripts') ? doubt : looser)(
      `lets "${name}" pass with "${defeat.trim()}"`,
    );
  if (isNew) return /^(pre|post)(?!ttier)/.test(name) ? doubt(`adds "${name}"`) : undefined;
  const isExtended =
    now.startsWith(`${old} && `) ||
    now.endsWith(` && ${old}`) ||
    /^ --(max-warnings[= ]0|strict|coverage|ci)$/.test(now.replace(old, ''));
  return isExtended ? undefined : doubt(`${now ? 'changes' : 'drops'} the command of "${name}"`);
}

function ofInclusion({ keys, lost, gained, isNew }: KeyChange): Loosening | undefined {
  const key = keys.at(-1) ?? '';
  const negated = gained.find((value) => value.startsWith('!') && !isGenerated(value));
  if (negated) return looser(`leaves "${negated.slice(1)}" out`);
  if (isNew) return NARROWS.test(key) ? doubt(`limits the check with "${key}"`) : undefined;
  const covers = (value: string, old: string) =>
    old.startsWith(`${value}/`) ||
    (value.includes(old) && key === 'extends') ||
    (value !== '' && picomatch.isMatch(old, value));
  const dropped = lost.find(
    (old) => !old.startsWith('!') && !isGenerated(old) && !gained.some((value) => covers(value, old)),
  );
  if (dropped === undefined) return undefined;
  return (gained.length > 0 ? doubt : looser)(`takes "${dropped}" out of "${key}"`);
}
