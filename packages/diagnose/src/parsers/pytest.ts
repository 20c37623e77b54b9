import { errorCode, ownPlace } from '../output/places';
import { error, ignore, type Parser, type Reader } from '../output/reader';

const HEADING = /^(?:_+ [^_ ].* _+$|={3,} .* =+$|!{3,} |\d+ (?:failed|passed|errors?)\b.* in [\d.]+s)/;
const FRAME = /^(?:\S+:\d+(?::(?: in \S+| \w+)?)?$|file \S+, line \d+$|E +File ".*", line \d+$)/;

export const pytest: Parser = [
  {
    pattern: /^_+ ((?:ERROR |test|Test|\w+\.test|\[doctest).*) _+$/,
    read([, title = ''], reader) {
      const test = title.startsWith('ERROR collecting') ? undefined : title.replace(/^ERROR at \w+ of /, '');
      reportSection(reader, [], test);
    },
  },
  {
    // The heading was cut off.
    pattern: /^E {3,12}\S/,
    read: ({ input }, reader) => reportSection(reader, [input], undefined),
  },
  {
    pattern: /^(?:FAILED|ERROR) (\S+\.py)(?:::(\S+))?(?: - (.*))?$/,
    read([, file, name, message], reader) {
      const test = name?.replaceAll('::', '.');
      const { findings } = reader.evidence;
      const told = findings
        .slice(0, 200)
        .find((finding) => finding.weight === 'error' && (finding.test ?? test) === test);
      if (told && test) told.test ??= test;
      if (!message || told) return reader.fail('test');
      reader.report({ weight: 'error', category: 'test', file, code: errorCode(message), test, message });
    },
  },
  {
    pattern: /^=+ warnings summary =+$/,
    read(_, reader) {
      reader.take((text) => !HEADING.test(text));
    },
  },
  error(/^ERROR: (?:file or directory not found|not found|usage): /, 'test'),
  {
    pattern: /^(?:=+ )?no tests ran in /,
    read: (_, reader) => reader.fail('test'),
  },
  ignore(/^(?:XFAIL|XPASS|SKIPPED|PASSED) /),
];

function reportSection(reader: Reader, start: string[], test: string | undefined): void {
  const section = [
    ...start,
    ...reader.take((text) => !HEADING.test(text) && !/^(?:FAILED |-+ Captured )/.test(text)),
  ];
  if (/^-+ Captured /.test(reader.next)) reader.take((text) => !HEADING.test(text));
  // Of chained exceptions, the last is the one that pytest's own summary names.
  const end = section.findLastIndex((text) => /^E(?: |$)/.test(text));
  const first = section.findLastIndex((text, index) => index < end && !/^E(?: |$)/.test(text)) + 1;
  let words = section
    .slice(first, end + 1)
    .map((text) => text.slice(1).trim())
    .filter(Boolean);
  if (words[0]?.startsWith('File "')) words = words.slice(-1);
  if (words.length === 0) words = section.slice(-1);
  const [essence] = words;
  if (!essence) return reader.fail('test');
  const frames = section.filter((text) => FRAME.test(text) || text.startsWith('File "')).reverse();
  reader.report({
    weight: 'error',
    category: 'test',
    ...ownPlace(frames),
    code: errorCode(essence),
    test,
    message: words.slice(0, 20).join('\n'),
    essence,
  });
}
