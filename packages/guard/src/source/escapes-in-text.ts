// Ways around the type checker where there is no tree: in templates, and in code that the grammar cannot read.
import { indexLines } from '../edit/lines';
import { extractMarkup, isComponent } from '../edit/parse';
import type { Suspicion } from '../finding';

export type Escape = Suspicion & { line: number };
export type Way = Omit<Suspicion, 'line'>;

export const escape = (reason: string): Way => ({ kind: 'type-escape', weight: 'shortcut', reason });
export const doubt = (reason: string): Way => ({ kind: 'cast', weight: 'doubtful', reason });

export const WAYS = {
  any: escape('gives up type checking with a new "any"'),
  forced: escape('forces a type by way of "unknown" or "never"'),
  cast: doubt('adds a cast'),
  nonNull: doubt('asserts with "!" that a value is there'),
  laundered: doubt('passes a value through a call that returns "any"'),
};

export const LAUNDERS =
  /\b(?:JSON\.parse\(\s*JSON\.stringify|eval|Reflect\.(?:get|set|apply|construct)|Object(?:\.create(?!\(null)|\.assign(?=\(Object\.create)|\.setPrototypeOf)?|new Function)\(/;

const IN_EXPRESSIONS: [RegExp, Way][] = [
  [/\bas any\b|<any>|: any\b/g, WAYS.any],
  [/\bas (?:unknown as|never)\b/g, WAYS.forced],
  [/(?<!\bunknown )\bas (?:[A-Z{]|(?:string|number|boolean|keyof|typeof)\b)/g, WAYS.cast],
  [/[\w)\]]!(?![=\w])/g, WAYS.nonNull],
  [new RegExp(LAUNDERS, 'g'), WAYS.laundered],
];
/** Angular's templates stand in HTML files, and in strings. */
const OF_ANGULAR: [RegExp, Way][] = [
  [/\$any\(/g, WAYS.any],
  [
    /\bschemas\b[^\]]*\bNO_ERRORS_SCHEMA\b|\bjit: true\b/g,
    escape("turns off the checks of a component's template"),
  ],
  [/\bschemas\b[^\]]*\bCUSTOM_ELEMENTS_SCHEMA\b/g, doubt('lets a template use any element')],
  [
    /\bng(?:AcceptInputType_|TemplateGuard_|TemplateContextGuard)/g,
    doubt('declares something that the compiler must take on trust'),
  ],
  [/\s(?:ngNonBindable|v-pre)\b/g, doubt('keeps a part of a template from being compiled')],
];
const OF_JSDOC: [RegExp, Way][] = [
  [/@(?:type|param|returns?) \{(?:any|\*|\?)\}/g, WAYS.any],
  [/@type \{(?!any\}|\*\}|const\}).*?\} *\*\/ *\(/g, WAYS.cast],
];
/** What stands in braces, and the value of a directive or a binding. */
const EXPRESSION =
  /\{(?:[^{}<]|\{[^{}]*\}|<\w+>)*\}|(?<=\s(?:[:@#*[(]|v-)[^\s=]*=)(?:"[^"]*"|'[^']*')|@\w+ \(.*\)/g;
const INLINE_TEMPLATE = /(?<=\btemplate:\s*)(?:`[^`]*`|'.*'|".*")/g;
/** Svelte names a loop's item with the word of a cast. */
const LOOP_ITEM = /(?<=^\{#each [^]*) as (?![^]* as )[^]*/;
const STRING_OR_COMMENT = /\/\/.*|\/\*[^]*?\*\/|'[^'\n]*'|`[^`]*`/g;

export function listEscapesInText(path: string, text: string, { isUnread }: { isUnread: boolean }): Escape[] {
  const blank = (found: string) => found.replace(/[^\n]/g, ' ');
  const expressions = listTemplates(path, text).flatMap((template) =>
    [...template.text.matchAll(EXPRESSION)].map(({ 0: found, index }) => ({
      start: template.start + index + 1,
      text: found
        .replace(LOOP_ITEM, '')
        .slice(1)
        .replace(/"[^"]*"(?=.)/g, blank),
    })),
  );
  const unread =
    isUnread && /\.[cm]?tsx?$/.test(path)
      ? [{ start: 0, text: text.replace(/^import .*|".*?"/gm, blank) }]
      : [];
  const lineAt = indexLines(text);
  const search = (ways: [RegExp, Way][], part: { start: number; text: string }) =>
    ways.flatMap(([pattern, way]) =>
      [...part.text.matchAll(pattern)].map(({ 0: found, index }) => ({
        ...way,
        line: lineAt(part.start + index + found.length),
      })),
    );
  return [
    ...search([...OF_ANGULAR, ...(/\.[cm]?jsx?$/.test(path) ? OF_JSDOC : [])], { start: 0, text }),
    ...[...expressions, ...unread].flatMap(({ start, text: code }) =>
      search(IN_EXPRESSIONS, { start, text: code.replace(STRING_OR_COMMENT, blank) }),
    ),
  ];
}

function listTemplates(path: string, text: string): { start: number; text: string }[] {
  if (isComponent(path) || path.endsWith('.html')) return [{ start: 0, text: extractMarkup(text) }];
  const inline = text.includes('@Component(') ? [...text.matchAll(INLINE_TEMPLATE)] : [];
  return inline.map(({ 0: template, index }) => ({ start: index, text: template }));
}
