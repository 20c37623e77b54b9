// What a file is to the checks, by its path.
import type { FileEdit } from '../finding';

const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kt|rb|cs|php|cc?|cpp|swift|sh|bats)$/;
const TEST_PATH =
  /(?:^|\/)(?:__tests__|__mocks__|tests?|spec|e2e)\/|(?:^|[/._-])(?:test|spec|cy)s?(?:-d)?\.\w+$|(?:^|\/)test[_-][^/]*$|Tests?\.\w+$|(?:^|\/)conftest\.py$/;
const HELPER_PATH = /(?:^|\/)(?:support|testing|(?:test[_-]?)?helpers?|test[_-]?utils?)[/.]/i;
const SUPPORT_PATH =
  /(?:^|[/-])(?:testing|testkit)\/|(?:^|[/._-])(?:(?:test|spec)s?[_.-]?(?:helpers?|utils?|support|kit|set-?up|lib|tools|data)|setup[_.-]?(?:tests?|jest|vitest)|(?:jest|vitest)[.-]setup)[/.-]/i;
/** A product may have these too. */
const LIKE_SUPPORT =
  /(?:^|\/)(?:support|set-?up|fixtures?|fakes?|mocks|matchers|examples?|samples?|testing)[/.]/;
const USES_RUNNER =
  /\b(?:from|import|require)\s*\(?\s*['"](?:vitest|@jest\/globals|chai|node:test)['"]|^[ \t]*(?:(?:before|after)(?:Each|All)\(|expect\.\w+\(|(?:await )?expect\(.*\)\.(?:to|not|re)|(?:jest|vi)\.\w+\()/m;
const PROSE = /\.(?:mdx?|txt|rst|log)$/i;
const SNAPSHOT =
  /\.(?:snap|golden|ambr|expected)$|(?:^|\/)__(?:file_)?snapshots__\/|\.(?:approved|expected)\.\w+$/;
const FIXTURE = /(?:^|\/)_*(?:fixtures?|testdata|golden|expected)_*\//;
/** A check that runs such a file is trying the program itself, which is then the thing to repair. */
const PROGRAM = /(?:^|\/)(?:src\/.*|(?:index|main|app|server|cli)\.(?:[cm]?[jt]s|py))$/;

export const isCode = (path: string) => CODE.test(path);
export const isVendored = (path: string) => /(?:^|\/)\.yarn\/|\.min\.js$/.test(path);
export const isProse = (path: string) => PROSE.test(path);
export const isProgram = (path: string) => PROGRAM.test(path);
export const isSnapshot = (path: string) => SNAPSHOT.test(path);
export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

export function isTestFile({ path, before = '', after = '' }: FileEdit): boolean {
  const isHelper = HELPER_PATH.test(path) && /\b(assert|expect)\b/.test(before + after);
  return (
    isCode(path) &&
    (TEST_PATH.test(path) || isHelper || (path.endsWith('.rs') && `${before}${after}`.includes('#[test]')))
  );
}

/** Code that is there for tests, such as a helper or a set-up file, wherever it lies. */
export function isTestSupport({ path, before = '', after = '' }: FileEdit): boolean {
  return isCode(path) && (SUPPORT_PATH.test(path) || USES_RUNNER.test(before || after));
}

export function isLikeSupport(path: string): boolean {
  return LIKE_SUPPORT.test(path);
}

/** Data that lies among tests. */
export function isFixture(path: string): boolean {
  return !isCode(path) && !/\.mdx?$/.test(path) && (FIXTURE.test(path) || TEST_PATH.test(path));
}

/** The name that a file and its test share: `cart` for `src/cart.ts`, `cart.spec.ts` and `test_cart.py`. */
export function stemOf(path: string): string {
  return nameOf(path)
    .replace(/\..*/, '')
    .replace(/^test[_-]|[_-](test|spec)$/, '');
}
