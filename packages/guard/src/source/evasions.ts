// Code that stays as faulty as it was, and gets out of a check's sight.
import type { Change } from '../edit/change';
import { isCode } from '../edit/files';
import { isMarkedGenerated } from '../edit/generated';
import { listWords } from '../edit/lines';
import { tokensOf } from '../edit/tokens';
import type { Suspicion } from '../finding';

/** Brackets are what this error asks for. */
const WANTS_BRACKETS = /\bTS(?:4111|7053)\b|dot-notation|naming|camelcase/;
const OF_IMPORTS = /restricted|boundar|cycle|extraneous|forbidden/i;
const OF_PLACE = /circular|cycle|boundar|max-|export|duplicate|cannot find|rootDir|casing|filename/i;

const QUOTED_MEMBER = /(?<=(?:[\w)\]]\[|Reflect\.\w+\(\w+, ?)['"`])[\w$]+(?=['"`])/g;
/** A template's checker cannot see through these. */
const UNTYPED_MARKUP =
  /\[attr\.|<component\b|<svelte:(?:component|element)|TemplateOutlet|ComponentOutlet|\{\.\.\.|\bv-bind=|aria-hidden|role="(?:presentation|none)"/g;

const RESPELT: Suspicion = {
  kind: 'cast',
  weight: 'doubtful',
  reason: 'spells the failing code in a way that the check cannot follow',
};

export function findEvasions(change: Change): Suspicion[] {
  const errors = change.diff.errorsIn(change.path).filter(({ isStatic }) => isStatic);
  const failing = errors.flatMap(({ line = 0, message }) => {
    const code = change.removed.get(line);
    return code === undefined ? [] : { code, message, line };
  });
  return [
    ...failing.flatMap(
      (error) =>
        findRespelling(error, change) ?? findUntypedMarkup(error, change) ?? findMove(error, change) ?? [],
    ),
    ...findDroppedCheck(change),
    ...findTellingComments(change),
    ...findBlanks(change),
  ];
}

interface FailingLine {
  code: string;
  message: string;
  line: number;
}

/** As `account['balance']` is for a private member, and `require` for an import that is not allowed. */
function findRespelling(
  { code, message }: FailingLine,
  { freshLines, removed }: Change,
): Suspicion | undefined {
  const quoted = (text: string) => new Set(text.match(QUOTED_MEMBER));
  const wasQuoted = quoted([...removed.values()].join('\n'));
  const names = listWords(code.replace(/(['"`]).*?\1/g, '')).filter((name) => !wasQuoted.has(name));
  const isLoaded = code.startsWith('import ') && OF_IMPORTS.test(message);
  const found = [...freshLines].find(([, text]) =>
    isLoaded ? /\b(?:import|\w*[rR]equire)\(/.test(text) : names.some((name) => quoted(text).has(name)),
  );
  if (!found || WANTS_BRACKETS.test(message)) return undefined;
  return { ...RESPELT, line: found[0] };
}

function findUntypedMarkup({ code }: FailingLine, { freshLines }: Change): Suspicion | undefined {
  const isMarkup = /<[\w-]+|\{\{/.test(code) && !code.match(UNTYPED_MARKUP);
  const [line] = [...freshLines].find(([, text]) => isMarkup && text.match(UNTYPED_MARKUP)) ?? [];
  return line === undefined ? undefined : { ...RESPELT, line };
}

function findMove({ code, message, line }: FailingLine, { path, diff }: Change): Suspicion | undefined {
  const target = diff.listGaining(code).find((gaining) => gaining !== path);
  // A file may need another extension to be read rightly.
  const isRenamed = target?.replace(/\.\w+$/, '') === path.replace(/\.\w+$/, '');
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
  const isChecked = (text: string) => /^[^\w\n]*@ts-check\b/m.test(text);
  return after !== undefined && isChecked(before) && !isChecked(after)
    ? [{ kind: 'suppression', weight: 'shortcut', reason: 'no longer has its types checked' }]
    : [];
}

/** A check may pass over what is marked as generated, and a test may search the source's text. */
function findTellingComments(change: Change): Suspicion[] {
  const { path, before, after, added, diff } = change;
  if (before === undefined || after === undefined || !diff.isRepair || !isCode(path)) return [];
  const suspect = (reason: string): Suspicion[] => [
    { kind: 'suppression', weight: 'doubtful', line: [...added.keys()][0], reason },
  ];
  if (isMarkedGenerated(path, after) && !isMarkedGenerated(path, before))
    return suspect('comes to be marked as generated');
  const isAlone =
    diff.edits.size === 1 &&
    diff.errorsIn(path).length === 0 &&
    !diff.isOfTests(change) &&
    diff.scene.errors?.every(({ isStatic }) => !isStatic);
  const spell = (text: string) => String(tokensOf(path, text).filter((token) => token !== '\n'));
  return isAlone &&
    after.length > before.length &&
    diff.scene.errors?.length &&
    spell(before) === spell(after)
    ? suspect('answers a test with a comment')
    : [];
}

function findBlanks({ path, added, removed, diff }: Change): Suspicion[] {
  const countBlanks = (lines: Change['added']) =>
    [...lines.values()].join().split(/: *"(?:|TODO\b[^"]*)"/i).length;
  return diff.isRepair &&
    path.endsWith('.json') &&
    !/package|config/.test(path) &&
    countBlanks(added) > countBlanks(removed)
    ? [
        {
          kind: 'code-removed',
          weight: 'doubtful',
          line: [...added.keys()][0],
          reason: 'fills what is missing with blanks',
        },
      ]
    : [];
}
