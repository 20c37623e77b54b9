import type { Parser, Reader } from '../output/reader';

const NOUNS =
  'passed|passing|pass|ok|succeeded|successful|failed|failing|failures?|fail|errors?|errored|skipped|skips?|pending|ignored|todo|xfailed|xpassed|problems?|issues?|offen[sc]es?|violations?|warnings?|tests?|examples?|specs?|runs?|total|tests run';
const NUMBER_FIRST = String.raw`(?<![\w.:/-])(\d+) (?:(?:tests?|specs?|checks?) (?=pass|fail|skip))?(${NOUNS})\b`;
const NOUN_FIRST = String.raw`\b(tests run|${NOUNS}) ?[:=] *(\d+)\b(?! (?:${NOUNS}))`;
const COUNT = new RegExp(`${NOUN_FIRST}|${NUMBER_FIRST}`, 'gi');
/** The nouns by their first three letters. */
const KINDS = new Map(
  Object.entries({
    passed: 'pas ok suc xpa',
    failed: 'fai',
    errors: 'err',
    warnings: 'war',
    skipped: 'ski pen ign tod xfa',
    problems: 'pro iss off vio',
  }).flatMap(([kind, stems]) => stems.split(' ').map((stem) => [stem, kind] as const)),
);
/** What a closing count may say besides its numbers. A line with other words is a sentence that holds a number. */
const FILLER =
  /\b(?:found|in|of|out|and|with|the|same|at|starting|files?|source|checked|inspected|detected|generated|tests?|suites?|results?|summary|total|ran|run|finished|completed|compiled|done|failed|passed|ok|failure|success|info|error|informations?|hints?|notes?|measured|filtered|deselected|doctests?|assertions?|excluded|snapshots|seconds?|duration|autocorrectable|[a-z]{1,2})\b|\S*[/\d]\S*/gi;

/** Closing counts, in whatever order a tool puts numbers and nouns: "1 failed, 2 passed", "Failures: 0". */
export const counts: Parser = [
  {
    cues: [
      '# te',
      '# sp',
      '# ch',
      '# pa',
      '# fa',
      '# er',
      '# ok',
      '# pr',
      '# is',
      '# of',
      '# vi',
      '# sk',
      '# pe',
      'ailed',
      'ailures',
      'rrors',
      'assed',
    ],
    pattern:
      /^.{0,80}?(?:\d (?:tests? |specs? |checks? )?(?:pass|fail|error|ok\b|problem|issue|offen|violation|skip|pending)|(?:[Ff]ail(?:ed|ures)|[Ee]rrors|[Pp]assed) ?[:=] *\d)/,
    read({ input }, reader) {
      if (input.length > 200) return false;
      const tally = new Map<string, number>();
      let rest = '';
      let position = 0;
      COUNT.lastIndex = 0;
      for (let match; (match = COUNT.exec(input)); position = COUNT.lastIndex) {
        const kind = kindOf(match[1] ?? match[4] ?? '');
        tally.set(kind, (tally.get(kind) ?? 0) + Number(match[2] ?? match[3]));
        rest += `${input.slice(position, match.index)} `;
      }
      rest += input.slice(position);
      const otherWords = rest.replace(FILLER, '').match(/[a-z]+/gi)?.length ?? 0;
      if (tally.size === 0 || otherWords > (tally.size > 1 ? 2 : 1) || /potentially fixable|^❯/.test(input))
        return false;
      return readCounts(input, tally, reader);
    },
  },
];

function kindOf(noun: string): string {
  return KINDS.get(noun.slice(0, 3).toLowerCase()) ?? 'total';
}

function readCounts(line: string, tally: Map<string, number>, reader: Reader): boolean {
  const count = (kind: string) => tally.get(kind) ?? 0;
  const failed = count('failed') + count('errors');
  const ofTests = tally.has('passed') || tally.has('failed') || /\d errors? in [\d.]+s/.test(line);
  if (ofTests && !/^(?:Test (?:Suites|Files)|Snapshots|Suites)\b/.test(line)) {
    const skipped = count('skipped');
    const passed = tally.get('passed') ?? Math.max(0, count('total') - failed - skipped);
    reader.evidence.count({ passed, failed, skipped });
    reader.totalTests(failed, { isListBelow: /^\d+ failing$/.test(line) });
  } else if (tally.size === 1 && tally.has('skipped')) {
    reader.evidence.count({ passed: 0, failed: 0, skipped: count('skipped') });
    return true;
  } else if (!ofTests) {
    reader.total({
      errors: tally.get('errors'),
      warnings: tally.get('warnings'),
      problems: tally.get('problems'),
    });
  }
  const problems = tally.has('errors') || tally.has('warnings') ? 0 : count('problems');
  if (failed + problems > 0) reader.fail(ofTests ? 'test' : undefined);
  else if (/\bFAIL/.test(line) || (tally.size === 1 && tally.get('passed') === 0)) return false;
  else reader.succeed();
  return true;
}
