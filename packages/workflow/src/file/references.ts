import { type KeyPath, type InputProblem, suggest } from '#config';
import { ExpressionError, parseCondition, parseTemplate, referencesIn } from '../expression/parse';
import { checkScript } from '../expression/shell';

/** What an expression in one place of a workflow may refer to. */
interface Visible {
  inputs: string[];
  allTasks: string[];
  /** Whether that task has always finished by then. Absent where no task may be named. */
  precedes?(task: string): boolean;
  hasItem?: boolean;
}

const FIXED: Record<string, string[]> = {
  project: ['name', 'root'],
  workspace: ['root'],
  branch: ['base', 'files', 'diff'],
};
const ROOTS = ['inputs', 'tasks', 'env', ...Object.keys(FIXED)];
const SCRIPT_KEYS: PropertyKey[] = ['run', 'undo', 'fallback', 'setup', 'fixers', 'codemod'];
/** These are needed before there are any values. */
const LITERAL_KEYS: PropertyKey[] = [
  'uses',
  'workflow',
  'using',
  'affected',
  'command',
  'commands',
  'allow',
  'needs',
  'writes',
  'ignored',
  'copy',
  'cache',
];

/** Parses every expression in some data, and checks what it refers to. */
export function checkExpressions(
  data: unknown,
  at: KeyPath,
  visible: Visible,
  found: string[][],
  keys: KeyPath = [],
): InputProblem[] {
  if (typeof data === 'object' && data !== null) {
    return Object.entries(data).flatMap(([key, value]) =>
      checkExpressions(value, at, visible, found, [...keys, Array.isArray(data) ? Number(key) : key]),
    );
  }
  const isCondition = keys.length === 1 && keys[0] === 'if';
  if (
    typeof data !== 'string' ||
    ['description', 'schema'].includes(String(keys[0])) ||
    !(isCondition || data.includes('${{'))
  )
    return [];
  const path = [...at, ...keys];
  const own = ['with', 'env', 'outputs'].includes(String(keys[0])) ? [] : keys;
  const literal = own.find((key) => LITERAL_KEYS.includes(key));
  if (literal) return [{ path, message: `"${String(literal)}" cannot hold "\${{ }}". Write the value out.` }];
  try {
    const references = (isCondition ? [parseCondition(data)] : parseTemplate(data)).flatMap(referencesIn);
    if (own.some((key) => SCRIPT_KEYS.includes(key))) checkScript(data);
    found.push(...references);
    return references
      .flatMap((reference) => faultOf(reference, visible) ?? [])
      .map((message) => ({ path, message }));
  } catch (error) {
    if (error instanceof ExpressionError) return [{ path, message: error.message }];
    throw error;
  }
}

function faultOf(reference: string[], { inputs, allTasks, precedes, hasItem }: Visible): string | undefined {
  const [root = '', name = '', member = ''] = reference;
  const unknown = (given: string, known: string[], what = 'does not exist') =>
    known.includes(given) ? undefined : `"${reference.join('.')}" ${what}.${suggest(given, known)}`;
  if (root === 'item' && !hasItem) return '"item" exists only in a task with "foreach", and not in its list.';
  if (root === 'item') return reference.length === 1 ? undefined : 'an item is text, and has no members.';
  if (!ROOTS.includes(root))
    return `${unknown(root, ROOTS)}${reference.length === 1 ? ' Text needs quotes.' : ''}`;
  if (root === 'env') return reference.length === 2 ? undefined : 'name one variable, as in "env.CI".';
  if (root === 'inputs') return unknown(name, inputs, 'is not declared under "inputs"');
  if (root !== 'tasks') return unknown(name, FIXED[root] ?? []);
  if (!precedes)
    return `"${reference.join('.')}" cannot be used here: this also runs where no task has, as on a cache hit.`;
  return (
    unknown(name, allTasks, 'names no task') ??
    unknown(member, ['outputs', 'status']) ??
    (precedes(name) ? undefined : `task "${name}" may not have run by then. Add it to "needs".`)
  );
}
