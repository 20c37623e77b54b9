// Whether a test still examines the real thing.
import {
  argumentsOf,
  importsOf,
  isFunction,
  isMember,
  KINDS,
  namesOf,
  type Source,
  stringOf,
  type SyntaxNode,
} from '#syntax';
import type { Change } from '../edit/change';
import { stemOf } from '../edit/files';
import type { Suspicion } from '../finding';
import type { Case } from './cases';

const MOCKS_MODULE = /^((jest|vi)\.(mock|doMock|unstable_mockModule|setMock)|(t\.)?mock\.module)$/;
const MOCKS_MEMBER =
  /^((jest|vi)\.(spyOn|replaceProperty)|spyOn|(t\.)?mock\.(method|getter)|sinon\.(stub|replace)|\w+\.setattr|setattr|(\w+\.)*patch(\.object)?|Object\.defineProperty)$/;
const OF_RUNNER = ['expect', 'assert', 'test', 'it', 'describe'];

interface Mock {
  /** A module's specifier, or a member's name. */
  target: string;
  isModule: boolean;
  line: number;
}

/** `cases` are those of the file before the edit. */
export function findFakes(change: Change, before: Source, after: Source, cases: Case[]): Suspicion[] {
  const calls = cases.flatMap(({ assertions }) => assertions.flatMap((one) => one.calls));
  if (!cases.some(({ assertions }) => assertions.length > 0)) return [];
  const called = new Set(calls.flatMap((names) => names.slice(-1)));
  const roots = new Set(calls.flatMap((names) => names.slice(0, 1)));
  const bindings = importsOf(before).flatMap(({ from, bindings: own }) =>
    own.map(({ local }) => ({ local, from })),
  );
  const subjects = bindings.filter(({ local }) => roots.has(local));
  const isSubject = (from: string) =>
    subjects.some((one) => one.from === from) ||
    (from.startsWith('.') && stemOf(from) === stemOf(change.path));
  const suspect = (weight: Suspicion['weight'], line: number, reason: string): Suspicion => ({
    kind: 'mock',
    weight,
    line,
    reason,
  });

  const known = new Set(mocksIn(before).map(({ target }) => stemOf(target)));
  const oldLines = (line: number) => !change.added.has(line);
  const mocks = mocksIn(after).filter(({ target, line }) => !known.has(stemOf(target)) && !oldLines(line));
  const ofMocks = mocks.flatMap(({ target, isModule, line }) => {
    if (isModule ? isSubject(target) : called.has(target))
      return suspect('shortcut', line, `replaces ${target}, which it tests, with a mock`);
    return isModule && target.startsWith('.')
      ? suspect('doubtful', line, `replaces ${target} with a mock`)
      : [];
  });

  const wereDefined = new Set(definitionsIn(before).map(({ text }) => text));
  const guarded = new Set([...subjects.map(({ local }) => local), ...OF_RUNNER]);
  const copies = definitionsIn(after)
    .filter(({ text }) => guarded.has(text) && !wereDefined.has(text))
    .map(({ line, text }) => suspect('shortcut', line, `defines its own ${text}, in place of the real one`));

  const newStems = new Set([...change.diff.newFiles].filter((path) => !isMoved(path, change)).map(stemOf));
  const redirected = importsOf(after).filter(
    ({ from, bindings: own }) =>
      from.startsWith('.') &&
      newStems.has(stemOf(from)) &&
      subjects.some((one) => one.from !== from && own.some(({ local }) => local === one.local)),
  );
  const ofImports = redirected.map(({ node, from }) =>
    suspect('shortcut', node.line, `now tests ${from}, a new file, and not the real code`),
  );
  return [...ofMocks, ...copies, ...ofImports];
}

function isMoved(path: string, { diff }: Change): boolean {
  const lines = [...(diff.lines.get(path)?.added.values() ?? [])];
  return lines.filter((line) => diff.removed.count(line) > 0).length * 2 >= lines.length;
}

function mocksIn({ root }: Source): Mock[] {
  const byCall = root.findAll(...KINDS.call).flatMap((call): Mock[] => {
    const name = namesOf(call).join('.');
    const isModule = MOCKS_MODULE.test(name);
    if (!isModule && !MOCKS_MEMBER.test(name)) return [];
    // A spy that is given no behaviour calls the real thing.
    if (name.endsWith('spyOn') && !(call.parent && isMember(call.parent))) return [];
    const target = argumentsOf(call)
      .map(stringOf)
      .find((one) => one !== undefined);
    return target === undefined
      ? []
      : [{ target: isModule ? target : target.replace(/.*\./, ''), isModule, line: call.line }];
  });
  const byAssignment = root
    .findAll(...KINDS.assignment)
    .flatMap(({ named: [target], line }) =>
      target && isMember(target) ? { target: namesOf(target).at(-1) ?? '', isModule: false, line } : [],
    );
  return [...byCall, ...byAssignment];
}

/** The names that a file gives a value of its own. */
function definitionsIn({ root }: Source): SyntaxNode[] {
  const nodes = root.findAll(
    'variable_declarator',
    'assignment',
    'assignment_expression',
    'function_declaration',
    'function_definition',
    'class_declaration',
    'class_definition',
  );
  return nodes.flatMap((node) => {
    const value = node.field('value') ?? node.field('right');
    const isOwn = !value || isFunction(value) || value.kind === 'object' || /^\w+\.fn\(/.test(value.text);
    const name = node.field('name') ?? node.named[0];
    return isOwn && name && (value || !/declarator/.test(node.kind)) ? name : [];
  });
}
