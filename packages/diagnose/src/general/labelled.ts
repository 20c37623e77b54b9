import { type ErrorPlace, FILE, fileNamedIn, isExcerpt, ownPlace, place, placeIn } from '../output/places';
import type { Parser, Reader } from '../output/reader';
import { takeThroughStack } from './stack';

/** A line that points at the source of the message above it. */
const POINTER = /^(?:[│|] *)?(?:-->|[╭┌,][─-]|[└╰]─ |(?:at|on|in) \S+(?::| line )\d)/;

const LEADING_FILE = new RegExp(`^(?:in )?(${FILE})(?::| |$)`);

/** Lines that call themselves an error, with or without a time, a program's name or a code before the words. */
export const labelled: Parser = [
  {
    cues: ['rror', 'ERROR', 'atal', 'FATAL', 'CRITICAL', 'E:'],
    pattern:
      /^((?:\[?[\d:.,TZ/+-]{8,}\]? +){0,2})(?:[│✖✗×❌⨯!]+ *|==\d+==|\[!\] )?(?:[\w./+-]{1,40}: |\w{1,12} (?=Error|Fatal|Parse)|[A-Z]+\d+ (?=\[))?[[(]?(?:(?:[Ff]atal|[Pp]arse|[Ss]yntax|Type) [Ee]rror|FATAL ERROR|[Ee]rror|ERROR|[Ff]atal|FATAL|CRITICAL|E(?=:))(?:\[([\w/:-]+)\]| ([A-Z]+\d+))?(?:[\])]:? *|: *| +- | (?=in |at |near |on line )|(?<=[A-Z]) +|(?<=^error) +(?![=({]))(.*)/,
    read({ 1: time, 2: bracketed, 3: code, 4: words = '', input }, reader) {
      // Source code and dumped objects have keys named error too.
      if (/[,{;]$|^(?:null|undefined|none|false|0)$/i.test(words)) return true;
      const pointer = reader
        .peek((text) => !/^\W*(?:error|warning)/i.test(text), 3)
        .find((text) => POINTER.test(text));
      const open = words === '' || words.endsWith(':') || /^(?:in|at) /.test(words);
      const { words: details, stack } = takeThroughStack(reader) ?? {
        words: open ? reader.take((text) => !isExcerpt(text), 2) : [],
        stack: [],
      };
      const found =
        ownPlace([pointer ?? '', ...stack]) ??
        placeIn(words) ??
        placeBelow(reader) ??
        placeAbove(reader) ??
        fileIn(words) ??
        fileNamedIn([words, ...details].join('\n'));
      const own =
        !time &&
        ((pointer !== undefined && stack.length === 0) ||
          (/^(?:\S+: )?(?:error|fatal)[:[]/.test(input) && reader.indent === 0));
      const message = [input.slice(time?.length).replace(/^│ /, ''), ...details].join('\n');
      return reader.report({ weight: own ? 'error' : 'logged', ...found, code: bracketed ?? code, message });
    },
  },
  {
    cues: ['annot', "an't", 'ould not', "ouldn't", 'able to', 'ailed to'],
    pattern:
      /^(?:[\w./-]{1,40}: )?(?:[Cc]annot|[Cc]an't|[Cc]ould not|[Cc]ouldn't|[Uu]nable to|[Ff]ailed to) \w/,
    read({ input }, reader) {
      if (/^(?:warn|warning|note|info|hint|help):|retrying|falling back|skipping/i.test(input)) return true;
      return reader.report({ weight: 'logged', ...(placeIn(input) ?? placeBelow(reader)), message: input });
    },
  },
  {
    // C's assert, and Perl's and PHP's way of ending a message.
    cues: ['Assert', ' line #'],
    pattern: /^(?:.{0,300}\bAssertion .* failed\.?$|(?!#|at )\S.{10,400} at \S+ line \d+(?:\.$|, near ))/,
    read: ({ input }, reader) => reader.report({ weight: 'logged', ...placeIn(input), message: input }),
  },
  {
    // A message with its chain of causes drawn below it.
    pattern: /^× (.+)/,
    read([, first = ''], reader) {
      if (!/^[├╰]─▶/.test(reader.next)) return false;
      const own = reader.indent;
      const causes = reader.take((text, indent) => /^[├╰│]/.test(text) || indent > own, 10);
      const message = [first, ...causes.map((text) => text.replace(/^[├╰│─▶ ]+/, ''))].join('\n');
      return reader.report({ weight: 'error', message });
    },
  },
  {
    // Any message above a pointer into the source is a diagnostic, whatever it calls itself.
    pattern: /^(?:-->|[╭┌,][─-])/,
    read({ input }, reader) {
      const found = placeIn(input);
      const message = reader.previous;
      const told =
        (reader.evidence.findings.at(-1)?.at ?? -9) >= reader.start - 3 &&
        reader.evidence.findings.at(-1)?.line === found?.line;
      if (!found || !message || told) return false;
      const weight = /^(?:[!⚠] |warn|help|note|info)/i.test(message) ? 'warning' : 'error';
      return reader.report({ weight, ...found, message: message.replace(/^[x×✖!⚠] /, '') });
    },
  },
];

/** A place in the excerpt or the indented lines that go with a message. */
function placeBelow(reader: Reader): ErrorPlace | undefined {
  const own = reader.indent;
  const belongs = (text: string, indent: number) => indent > own || isExcerpt(text) || text.startsWith('"');

  return ownPlace(reader.peek(belongs, 8).filter((text) => !isExcerpt(text)));
}

function placeAbove({ previous }: Reader): ErrorPlace | undefined {
  return /^\S+:\d+$/.test(previous) ? ownPlace([previous]) : undefined;
}

function fileIn(words: string): ErrorPlace | undefined {
  const file = LEADING_FILE.exec(words)?.[1];
  return file?.includes('/') ? place(file) : undefined;
}
