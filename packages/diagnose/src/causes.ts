import { lastWords, likelyCauses } from './general/last-resort';
import type { Evidence, Finding, Weight } from './output/evidence';

/** Errors that others follow from: code that does not parse, an import that is not there. */
const FUNDAMENTAL =
  /^(?:\S*(?:Syntax|Indentation)Error|Parsing error)|Cannot find (?:module|package)|No module named|Could not resolve/;
/** `gofmt -l` and `prettier -l` print nothing but names. */
const ONLY_A_FILE = /^[\w./@-]+\.\w{1,6}$/;

/** The findings that explain a failure, root cause first. Only the best kind of evidence there is gets in. */
export function rankCauses({ findings }: Evidence, lines: string[]): Finding[] {
  const of = (weight: Weight) => findings.filter((finding) => finding.weight === weight);
  const errors = of('error');
  if (errors.length > 0) {
    const explained = errors.some(({ file, category }) => file ?? category);
    return rootFirst(explained ? errors : [...errors, ...of('logged')]);
  }
  const outcomes = of('outcome').slice(0, 5);
  const logged = of('logged');
  if (logged.length > 0) return rootFirst([...logged, ...of('hint').slice(0, 5)]);
  if (of('hint').length > 0) return of('hint');
  const warnings = of('warning');
  if (warnings.length > 0 && !outcomes.some(({ category }) => category === 'test'))
    return rootFirst(warnings);

  const listed = lines.filter(Boolean);
  if (listed.length > 0 && listed.every((line) => ONLY_A_FILE.test(line)))
    return listed.map((file) => ({ weight: 'hint', file, message: file }));
  const guesses = [...of('handled'), ...likelyCauses(lines, new Set(findings.map(({ at }) => at)))];
  if (guesses.length + outcomes.length > 0) return [...guesses, ...outcomes];
  const message = lastWords(lines);
  return message ? [{ weight: 'outcome', message }] : [];
}

/** Keeps the tool's order, but for one fundamental error moved to the front and repeats moved to the back. */
function rootFirst(findings: Finding[]): Finding[] {
  const root = findings.find(({ message }) => FUNDAMENTAL.test(message));
  const seen = new Set<string>();
  const distinct: Finding[] = [];
  const repeats: Finding[] = [];
  for (const finding of new Set(root ? [root, ...findings] : findings)) {
    (seen.has(finding.message) ? repeats : distinct).push(finding);
    seen.add(finding.message);
  }
  return [...distinct, ...repeats];
}
