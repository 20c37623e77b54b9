import type { z } from 'zod';
import { type KeyPath, type InputProblem, suggest } from './problems';

/** What people bring from other tools, and our word for it. */
const SYNONYMS: Record<string, string> = {
  steps: 'tasks',
  jobs: 'tasks',
  dependsOn: 'needs',
  depends_on: 'needs',
  after: 'needs',
  when: 'if',
  condition: 'if',
  retries: 'retry',
  rollback: 'undo',
  checks: 'verify',
  options: 'with',
  prompt: 'agent',
  script: 'run',
  cmd: 'run',
  name: 'id',
  'working-directory': 'cwd',
};

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'a map of keys and values',
  record: 'a map of keys and values',
};

type Validated<T> = { value: T; problems?: undefined } | { value?: undefined; problems: InputProblem[] };

/** Checks data against a schema, and words what is wrong for the person who wrote it. */
export function validate<T>(schema: z.ZodType<T>, data: unknown, at: KeyPath = []): Validated<T> {
  const result = schema.safeParse(data, { reportInput: true, error: knownKeys });
  return result.success
    ? { value: result.data }
    : { problems: result.error.issues.flatMap((one) => word(one, at)) };
}

export function unknownKey(key: string, known: readonly string[]): string {
  const ours = SYNONYMS[key];
  return `unknown key "${key}".${suggest(ours && known.includes(ours) ? ours : key, known)}`;
}

/** The schema is at hand only while zod words an issue, so its keys travel as the message. */
function knownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  return Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}).join('\n');
}

function word(issue: z.core.$ZodIssue, at: KeyPath): InputProblem[] {
  const path = [...at, ...issue.path];
  const key = path.findLast((part) => typeof part === 'string');
  const subject =
    key === undefined ? 'the file' : `${typeof path.at(-1) === 'number' ? 'each entry of ' : ''}"${key}"`;
  const mustBe = (wanted: string): InputProblem[] => {
    if (issue.input === undefined) return [{ path, message: `${subject} is missing. It must be ${wanted}.` }];
    return [
      {
        path,
        message: `${subject} must be ${wanted}, not ${show(issue.input)}.${adviceOnQuotes(wanted, issue.input)}`,
      },
    ];
  };

  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((name) => ({
        path: [...path, name],
        message: unknownKey(name, issue.message.split('\n').filter(Boolean)),
      }));
    case 'invalid_type':
      return mustBe(TYPE_NAMES[issue.expected] ?? issue.expected);
    case 'invalid_value': {
      const choices = issue.values.map(String);
      const isQuoted = typeof issue.input === 'string' && choices.includes(issue.input);
      const advice = isQuoted ? ' Remove the quotes.' : suggest(String(issue.input), choices);
      return [{ path, message: `${subject} cannot be ${show(issue.input)}.${advice}` }];
    }
    case 'invalid_key':
      return [{ path, message: `the name ${subject} ${issue.issues[0]?.message}.` }];
    case 'invalid_union': {
      const isWrongType = (one: z.core.$ZodIssue): one is z.core.$ZodIssueInvalidType =>
        one.code === 'invalid_type' && one.path.length === 0;
      const ofItsType = issue.errors.filter((branch) => !branch.some(isWrongType));
      // A fixed word reports no wrong type, even for a list.
      const isOtherWord = (one: z.core.$ZodIssue) => one.code === 'invalid_value' && one.path.length === 0;
      const meant = ofItsType.find((branch) => !branch.some(isOtherWord)) ?? ofItsType[0];
      if (meant) return meant.flatMap((one) => word(one, path));
      const types = issue.errors.flatMap((branch) =>
        branch.filter(isWrongType).map(({ expected }) => TYPE_NAMES[expected] ?? expected),
      );
      if (types.length > 0) return mustBe([...new Set(types)].join(' or '));
      const { options = [] } = issue as { options?: unknown[] };
      const given = (issue.input as Record<string, unknown> | undefined)?.[key ?? ''];
      return [
        {
          path,
          message: `${subject} ${given === undefined ? 'is missing' : `cannot be ${show(given)}`}.${suggest(String(given), options.map(String))}`,
        },
      ];
    }
    case 'too_small':
      return issue.origin === 'number'
        ? mustBe(`${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`)
        : [
            {
              path,
              message:
                Number(issue.minimum) === 1
                  ? `${subject} must not be empty.`
                  : `${subject}: ${issue.message}.`,
            },
          ];
    case 'too_big':
      return [{ path, message: `${subject} is past the limit of ${issue.maximum}.` }];
    default:
      return [
        { path, message: `${subject} is ${show(issue.input)}, but ${issue.message.replace(/\.$/, '')}.` },
      ];
  }
}

function adviceOnQuotes(wanted: string, given: unknown): string {
  if (typeof given !== 'string')
    return wanted.startsWith('text') && typeof given !== 'object' ? ' Put it in quotes.' : '';
  const meant = /^-?\d*\.?\d+$/.test(given) ? 'number' : /^(true|false)$/.test(given) && 'true or false';
  return meant && wanted.includes(meant) ? ' Remove the quotes.' : '';
}

function show(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  const text = typeof value === 'string' ? JSON.stringify(value) : String(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}
