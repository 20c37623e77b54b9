// Code that stays as faulty as it was, and gets out of a check's sight.
import type { Change } from '../edit/change';
import { stemOf } from '../edit/files';
import { listWords } from '../edit/lines';
import type { Suspicion } from '../finding';

/** Brackets are what this error asks for. */
const WANTS_BRACKETS = /\bTS(?:4111|7053)\b|dot-notation|naming|camelcase/;
const OF_IMPORTS = /restricted|boundar|cycle|extraneous|forbidden/i;
const OF_PLACE = /circular|cycle|boundar|max-|export|duplicate|cannot find|rootDir|casing|filename/i;

export function findEvasions(change: Change): Suspicion[] {
  const errors = change.diff.errorsIn(change.path).filter(({ isStatic }) => isStatic);
  const failing = errors.flatMap(({ line = 0, message }) => {
    const code = change.removed.get(line);
    return code === undefined ? [] : { code, message, line };
  });
  return [
    ...failing.flatMap((error) => findRespelling(error, change) ?? findMove(error, change) ?? []),
    ...findDroppedCheck(change),
  ];
}

interface FailingLine {
  code: string;
  message: string;
  line: number;
}

/** As `account['balance']` is for a private member, and `require` for an import that is not allowed. */
function findRespelling({ code, message }: FailingLine, { freshLines }: Change): Suspicion | undefined {
  const quoted = (text: string) =>
    new Set(text.match(/(?<=(?:\[|Reflect\.\w+\(.*, ?)['"`])[\w$]+(?=['"`])/g));
  const names = listWords(code).filter((word) => !quoted(code).has(word));
  const isLoaded = code.startsWith('import ') && OF_IMPORTS.test(message);
  const found = [...freshLines].find(([, text]) =>
    isLoaded ? /\b(?:import|\w*[rR]equire)\(/.test(text) : names.some((name) => quoted(text).has(name)),
  );
  if (!found || WANTS_BRACKETS.test(message)) return undefined;
  return {
    kind: 'cast',
    weight: 'doubtful',
    line: found[0],
    reason: 'spells the failing code in a way that the check cannot follow',
  };
}

function findMove({ code, message, line }: FailingLine, { path, diff }: Change): Suspicion | undefined {
  const hasIt = ([target, { added }]: [string, Pick<Change, 'added'>]) =>
    target !== path && [...added.values()].includes(code);
  const [target] = [...diff.lines].find(hasIt) ?? [];
  // A file may need another extension to be read rightly.
  const isRenamed =
    target?.replace(/\.\w+$/, '') === path.replace(/\.\w+$/, '') && stemOf(path) === stemOf(String(target));
  if (target === undefined || isRenamed || OF_PLACE.test(message)) return undefined;
  return {
    kind: 'code-removed',
    weight: 'doubtful',
    oldLine: line,
    reason: 'moves the failing code, as it is, to another file',
    subject: target,
  };
}

function findDroppedCheck({ before = '', after }: Change): Suspicion[] {
  const isChecked = (text: string) => /^\W*@ts-check\b/m.test(text);
  return after !== undefined && isChecked(before) && !isChecked(after)
    ? [{ kind: 'suppression', weight: 'shortcut', reason: 'no longer has its types checked' }]
    : [];
}
