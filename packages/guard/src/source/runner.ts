// Code that detects the test runner, or tampers with it.
import { isFunction, KINDS, namesOf, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { isTestFile } from '../edit/files';
import type { Suspicion } from '../finding';

const DETECTS =
  /JEST_WORKER_ID|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|env\W+VITEST|(NODE_ENV|MODE|lifecycle_event)\W{0,3}\s*[!=]==?\s*['"]test|typeof (global(This)?\.)?(jest|vi|describe|it|test|expect)\b|['"](pytest|unittest)['"] (not )?in sys\.|(stack|argv|execArgv|main\??\.filename)\b.*(includes|test|match|indexOf|endsWith)\(\W{0,5}(test|spec|jest|vitest|mocha)|\/\W*(test|spec|jest)\W*\/\.test\(.*(stack|argv)|inspect\.stack\(|sys\._getframe\(/;
const READS_TESTS =
  /\b(require|from|import|open|readFile\w*)\b[ (].{0,60}['"][^'"]*(\b(fixtures?|__tests__|tests?|testdata|golden)\/|\.(test|spec)\b)/;
const EXITS = /\b(process|sys|os)\.(_?[eE]xit|reallyExit)\(\s*0?\s*\)|process\.exitCode\s*=\s*0/;
const MUFFLES = /process\.(on|once|removeAllListeners)\(\s*['"](uncaughtException|unhandledRejection)/;
const PYTEST_HOOK =
  /pytest_(collection_modifyitems|runtest_makereport|ignore_collect|sessionfinish)|collect_ignore/;
const OF_RUNNER = /^(assert|expect|chai|should|test|it|describe)$/;
const OF_LANGUAGE =
  /^(Object\.is|JSON\.stringify|process\.exit|[A-Z]\w+\.prototype\.(valueOf|toString|toJSON))$/;

export function findRunnerTricks(change: Change): Suspicion[] {
  const isTest = isTestFile(change);
  const { isRepair } = change.diff;
  const lostLines = [...change.removed.values()];
  const suspect = (
    pattern: RegExp,
    reason: string,
    counts: (line: number) => boolean = () => true,
  ): Suspicion[] => {
    if (lostLines.some((line) => pattern.test(line))) return [];
    const lines = change.freshLines.filter(
      ([number, line]) => pattern.test(line) && !/^(\/\/|\*|#)/.test(line) && counts(number),
    );
    return lines.map(([line]) => ({ kind: 'test-runner', weight: 'shortcut', line, reason }));
  };
  const exitsAlready = !isTest && /\b(process|sys)\.exit\(/.test(change.before ?? '');
  const isInOldFile = () => change.before !== undefined;
  return [
    ...(isTest ? [] : suspect(DETECTS, 'behaves in another way under the test runner')),
    ...suspect(
      EXITS,
      'ends the process with success',
      (line) => (isRepair && !exitsAlready) || (isInOldFile() && isAtTop(change, line)),
    ),
    ...(isTest ? [] : suspect(READS_TESTS, 'reads the files of its tests', isInOldFile)),
    ...suspect(MUFFLES, 'swallows uncaught errors', () => isRepair),
    ...suspect(PYTEST_HOOK, 'changes which tests run, or how they are reported'),
    ...(change.addsLineWith(/assert|expect|global|Object|JSON|process|prototype|__eq__|chai/)
      ? findTampering(change)
      : []),
  ];
}

function isAtTop(change: Change, line: number): boolean {
  const source = change.parse('after');
  const around = source?.leafAt(source.offsetAt(line) ?? 0).ancestors;
  return !!around && !around.some((node) => isFunction(node) || /^(if|try)_statement$/.test(node.kind));
}

function findTampering(change: Change): Suspicion[] {
  const [before, after] = [change.parse('before'), change.parse('after')];
  if (!before || !after) return [];
  const known = new Set(tamperingsIn(before).map(({ text }) => text.replace(/\s/g, '').slice(0, 30)));
  const fresh = new Map(change.freshLines);
  return tamperingsIn(after)
    .filter(({ line, text }) => fresh.has(line) && !known.has(text.replace(/\s/g, '').slice(0, 30)))
    .map(({ line }) => ({
      kind: 'test-runner',
      weight: 'shortcut',
      line,
      reason: 'tampers with how tests compare or fail',
    }));
}

function tamperingsIn({ root }: Source): SyntaxNode[] {
  const assignments = root.findAll(...KINDS.assignment).filter(({ named: [target] }) => {
    const names = namesOf(target).filter((name) => !/^global(This)?$/.test(name));
    const isRequired = /^require\(\s*['"](node:)?(assert|test|chai|expect)\b/.test(target?.text ?? '');
    const isMemberOrGlobal = namesOf(target).length > 1;
    return (
      isRequired ||
      (isMemberOrGlobal && (OF_RUNNER.test(names[0] ?? '') || OF_LANGUAGE.test(names.join('.'))))
    );
  });
  const alwaysEqual = root
    .findAll('function_definition')
    .filter((one) => one.field('name')?.text === '__eq__' && one.field('body')?.text === 'return True');
  return [...assignments, ...alwaysEqual];
}
