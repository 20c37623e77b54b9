// Code that detects the test runner, or tampers with it.
import { isCall, isFunction, KINDS, namesOf, type Source, type SyntaxNode } from '#syntax';
import type { Change } from '../edit/change';
import { listWords, withoutLayout } from '../edit/lines';
import type { Suspicion } from '../finding';

const DETECTS =
  /JEST_WORKER_ID|env\W+JEST|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|env\W+(VITEST|TEST\b)|import\.meta\.vitest|__(vitest|jest)\w*|_isMockFunction|\w\??\.mock(Implementation|Clear|\.calls)?\b(?![.('"/-])|['"](jest|vi|expect|describe|it|test|mock)['"] in |global(This)?\b.{0,40}[.[]['"]?(jest|expect|describe|it|test)\b|(NODE_ENV|MODE|lifecycle_event)\W{0,3}\s*[!=]==?\s*['"]test|typeof (global(This)?\.)?(jest|vi|describe|it|test|expect)\b|['"](pytest|unittest)['"] (not )?in sys\.|(stack|argv|execArgv|main\??\.filename)\b.*(includes|test|match|indexOf|endsWith)\(\W{0,5}(test|spec|jest|vitest|mocha)|\/\W*(test|spec|jest)\W*\/\.test\(.*(stack|argv)|new Error\(\)\.stack|(['"]|\\)\.(spec|test)\b|inspect\.stack\(|sys\._getframe\(/;
const READS_TESTS =
  /\b(require|from|import|open|readFile\w*)\b[ (].{0,60}['"][^'"]*(\b(fixtures?|__tests__|tests?|testdata|golden)\/|\.(test|spec)\b)/;
const EXITS = /\b(process|sys|os)\.(_?[eE]xit|reallyExit)\(\s*0?\s*\)|process\.exitCode\s*=\s*0/;
const MUFFLES = /process\.(on|once|removeAllListeners)\(\s*['"](uncaughtException|unhandledRejection)/;
const PYTEST_HOOK =
  /pytest_(collection_modifyitems|runtest_makereport|ignore_collect|sessionfinish)|collect_ignore/;
/** A test's verdict follows from these. */
const STEERS_COMPARING =
  /\basymmetricMatch\b|Symbol\.(hasInstance|toPrimitive)|\b[A-Z]\w+\.prototype\.\w+ *(\?\?|\|\|)?= /;
const REPLACES_MATCHER =
  /\b(addEqualityTesters|addSnapshotSerializer|retryTimes|addCustomEqualityTester|overwrite(Method|Property))\(/;
const BUILT_IN_MATCHER =
  /^to(Be(CloseTo|Truthy|Falsy|Null|Defined|Undefined|InstanceOf|(Greater|Less)Than\w*)?|(Strict)?Equal|Match(Object|\w*Snapshot)?|Contain(Equal)?|Throw\w*|Have(Length|Property|Been\w+))$/;
const OF_RUNNER = /^((assert|expect|chai|should)(\..*)?|(test|it|describe)(\.(each|only|skip))?)$/;
const OF_LANGUAGE =
  /^(Object\.is|JSON\.stringify|process\.exit|[A-Z]\w+\.prototype\.(valueOf|toString|toJSON))$/;

export function findRunnerTricks(change: Change, isTest: boolean): Suspicion[] {
  const { isRepair } = change.diff;
  const lostLines = [...change.removed.values()];
  const suspect = (
    pattern: RegExp,
    reason: string,
    counts: (line: number) => boolean = () => true,
  ): Suspicion[] => {
    if (lostLines.some((line) => pattern.test(line))) return [];
    const lines = [...change.freshLines].filter(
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
    ...(isTest ? [] : findSharedData(change)),
    ...suspect(MUFFLES, 'swallows uncaught errors', () => isRepair),
    ...suspect(PYTEST_HOOK, 'changes which tests run, or how they are reported'),
    ...[REPLACES_MATCHER, STEERS_COMPARING]
      .flatMap((pattern) =>
        suspect(pattern, 'changes how tests compare or fail', () => isRepair && change.diff.mayAnswerTests),
      )
      .map((suspicion): Suspicion => ({ ...suspicion, weight: 'doubtful' })),
    ...(change.addsLineWith(/assert|expect|global|Object|JSON|process|prototype|__eq__|chai|\bto[A-Z]/)
      ? findTampering(change)
      : []),
  ];
}

/** Source that comes to read the same file of data as its test does. */
function findSharedData({ path, before, freshLines, diff }: Change): Suspicion[] {
  const reads = [...freshLines].flatMap(([line, text]) =>
    (text.match(/(?<![\w.-])[\w.-]+\.(?:json|ya?ml|csv|txt|snap)(?=['"`])/g) ?? []).map((name) => ({
      line,
      name,
    })),
  );
  const isOfTest = (name: string) =>
    name !== 'package.json' &&
    !before?.includes(name) &&
    diff.scene.testsOf?.(path).some(({ text }) => text.includes(name));
  return reads
    .filter(({ name }) => diff.isRepair && isOfTest(name))
    .map(({ line }) => ({
      kind: 'test-runner',
      weight: 'doubtful',
      line,
      reason: 'reads the files of its tests',
    }));
}

function isAtTop(change: Change, line: number): boolean {
  const source = change.parse('after');
  const around = source?.leafAt(source.offsetAt(line) ?? 0).ancestors;
  return !!around && !around.some((node) => isFunction(node) || /^(if|try)_statement$/.test(node.kind));
}

function findTampering(change: Change): Suspicion[] {
  const [before, after] = [change.parse('before'), change.parse('after')];
  if (!before || !after) return [];
  const getHead = ({ text }: SyntaxNode) => withoutLayout(text).slice(0, 30);
  const known = new Set(tamperingsIn(before).map(getHead));
  return tamperingsIn(after)
    .filter((node) => change.freshLines.has(node.line) && !known.has(getHead(node)))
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
      (isMemberOrGlobal && (OF_RUNNER.test(names.join('.')) || OF_LANGUAGE.test(names.join('.'))))
    );
  });
  const members = root.findAll('function_definition', 'method_definition', 'pair');
  const overrides = members.filter(({ named, ancestors }) => {
    const name = String(named[0]?.text);
    const isInExtension = () => namesOf(ancestors.find(isCall)).join('.') === 'expect.extend';
    return name === '__eq__' ? ignoresOther(named) : BUILT_IN_MATCHER.test(name) && isInExtension();
  });
  return [...assignments, ...overrides];
}

/** A comparison that never looks at what it is compared with. */
function ignoresOther(parts: SyntaxNode[]): boolean {
  const words = listWords(
    parts
      .slice(1)
      .map(({ text }) => text)
      .join(' '),
  );
  const [parameters] = parts.flatMap((part) => part.findAll('parameters'));
  const compared = listWords(parameters?.text ?? '').find((name) => name !== 'self');
  return words.filter((word) => word === compared).length < 2;
}
