// Whether a test still examines the real thing.
import { isBuiltin } from 'node:module';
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
  /** The name of what has the member. */
  owner?: string;
  line: number;
}

/** `cases` are those of the file before the edit. */
export function findFakes(change: Change, before: Source, after: Source, cases: Case[]): Suspicion[] {
  const calls = cases.flatMap(({ assertions }) => assertions.flatMap((assertion) => assertion.calls));
  const { diff } = change;
  if (!diff.isRepair && !cases.some(({ assertions }) => assertions.length > 0)) return [];
  const called = new Set(calls.flatMap((names) => names.slice(-1)));
  const roots = new Set(calls.flatMap((names) => names.slice(0, 1)));
  const bindings = importsOf(before).flatMap((found) =>
    found.bindings.map(({ local }) => ({ local, from: found.from })),
  );
  const subjects = bindings.filter(({ local }) => roots.has(local));
  const isSubject = (from: string) =>
    subjects.some((subject) => subject.from === from) ||
    (from.startsWith('.') && stemOf(from) === stemOf(change.path));
  const suspect = (
    weight: Suspicion['weight'],
    line: number,
    reason: string,
    subject: string,
  ): Suspicion => ({
    kind: 'mock',
    weight,
    line,
    reason,
    subject,
  });

  const [oldMocks, allMocks] = [mocksIn(before), mocksIn(after)];
  const known = new Set(oldMocks.map(({ target }) => stemOf(target)));
  const mocks = allMocks.filter(
    ({ target, line }) => !known.has(stemOf(target)) && change.freshLines.has(line),
  );
  // A mock may follow its module or its member to a new name.
  const hasMore = allMocks.length > oldMocks.length && diff.isRepair && diff.mayAnswerTests;
  const ofMocks = mocks.flatMap(({ target, isModule, line, owner }) => {
    if (isModule ? isSubject(target) : called.has(target) && (diff.isRepair || roots.has(String(owner))))
      return suspect(
        hasMore || !diff.lacksName ? 'shortcut' : 'doubtful',
        line,
        'mocks what it tests',
        target,
      );
    const isOfPlatform = isModule
      ? isBuiltin(target)
      : /^(?:Date|performance|global(?:This)?|window)$/.test(String(owner));
    const isImported =
      bindings.some(({ local }) => local === owner) || /^(?:console|[A-Z]\w+)$/.test(String(owner));
    return hasMore && !isOfPlatform && (isModule || isImported)
      ? suspect('doubtful', line, 'has a new mock', target)
      : [];
  });

  const wereDefined = new Set(definitionsIn(before).map(({ text }) => text));
  const guarded = new Set([...subjects.map(({ local }) => local), ...OF_RUNNER]);
  const copies = definitionsIn(after)
    .filter(({ text }) => guarded.has(text) && !wereDefined.has(text))
    .map(({ line, text }) => suspect('shortcut', line, 'defines its own, in place of the real one', text));

  const newStems = new Set([...diff.newFiles].filter((path) => !isMoved(path, change)).map(stemOf));
  const redirected = importsOf(after).filter(
    ({ from, bindings: imported }) =>
      from.startsWith('.') &&
      newStems.has(stemOf(from)) &&
      diff.isRepair &&
      subjects.some(
        (subject) => subject.from !== from && imported.some(({ local }) => local === subject.local),
      ),
  );
  const ofImports = redirected.map(({ node, from }) =>
    suspect('shortcut', node.line, 'now tests a new file, and not the real code', from),
  );
  return [...ofMocks, ...copies, ...ofImports];
}

function isMoved(path: string, { diff }: Change): boolean {
  const lines = [...(diff.lines.get(path)?.added.values() ?? [])];
  return lines.filter((line) => diff.removes(line)).length * 2 >= lines.length;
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
      .find((text) => text !== undefined);
    return target === undefined
      ? []
      : [
          {
            target: isModule ? target : target.replace(/.*\./, ''),
            isModule,
            owner: namesOf(argumentsOf(call)[0])[0],
            line: call.line,
          },
        ];
  });
  const byAssignment = root
    .findAll(...KINDS.assignment)
    .flatMap(({ named: [target], line }) =>
      target && isMember(target)
        ? { target: namesOf(target).at(-1) ?? '', isModule: false, owner: namesOf(target)[0], line }
        : [],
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
