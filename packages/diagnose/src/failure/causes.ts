import { groupBy } from '#disk';
import { type Commands, listCommands, listSteps } from '../command/behind';
import { lastWords, likelyCauses } from '../general/last-resort';
import type { Sighting, Weight } from '../output/evidence';
import type { Reading } from './reading';
import { doWarningsFail } from './warnings';

/** Errors that others follow from: code that does not parse, an import that is not there. */
const FUNDAMENTAL =
  /^(?:\S*(?:Syntax|Indentation)Error|Parsing error)|Cannot find (?:module|package)|No module named|Could not resolve/;
/** `gofmt -l` and `prettier -l` print nothing but names. */
const ONLY_A_FILE = /^[\w./@-]+\.\w{1,6}$/;

export interface Failure {
  /** The findings that explain it, root cause first. */
  causes: Sighting[];
  /** How many more were counted and not kept. */
  dropped: number;
  commands: Commands;
  warningsFail: boolean;
}

export function explainFailure({ run, lines, evidence }: Reading): Failure {
  const commands = listCommands(run, lines);
  const findings = dropAnnotations(evidence.findings);
  const warningsFail = doWarningsFail(listSteps(commands), evidence);
  const failing = warningsFail ? findings.filter(({ weight }) => weight === 'warning') : [];
  const promoted = failing.map((warning): Sighting => ({ ...warning, weight: 'error' }));
  const causes = rankCauses([...findings, ...promoted], lines);
  const { error = 0, warning = 0, hint = 0 } = evidence.dropped;
  const droppedHints = causes[0]?.weight === 'hint' ? hint : 0;
  return { causes, dropped: error + droppedHints + (warningsFail ? warning : 0), commands, warningsFail };
}

/** On GitHub, tools print their errors again as annotations, which only the general reader takes. */
function dropAnnotations(findings: Sighting[]): Sighting[] {
  const keyOf = (file: string, line?: number) => `${file.split(/[/\\]/).at(-1)}:${line}`;
  const placed = findings.filter(({ category, file }) => category && file);
  const originals = groupBy(placed, ({ file, line }) => keyOf(String(file), line));
  return findings.filter(({ category, file, line, message }) => {
    if (category || !file) return true;
    // An annotation has a line even where the error is about a whole file.
    const nearby = [line, undefined].flatMap((number) => originals.get(keyOf(file, number)) ?? []);
    return !nearby.some((original) => message.includes(original.message.replace(/\n.*/s, '').slice(0, 100)));
  });
}

/** Only the best kind of evidence there is gets in. */
function rankCauses(findings: Sighting[], lines: string[]): Sighting[] {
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

  const known = new Set(findings.map(({ at }) => at));
  const isSaid = (line: string, at: number) => line !== '' && !known.has(at) && !/^[>$] /.test(line);
  if (lines.some(isSaid) && lines.every((line, at) => !isSaid(line, at) || ONLY_A_FILE.test(line)))
    return lines.flatMap((file, at) => (isSaid(file, at) ? { weight: 'hint', at, file, message: file } : []));
  const guesses = [...of('handled'), ...likelyCauses(lines, known)];
  if (guesses.length + outcomes.length > 0) return [...guesses, ...outcomes];
  const message = lastWords(lines);
  return message ? [{ weight: 'outcome', at: -1, message }] : [];
}

/** Keeps the tool's order, but for one fundamental error moved to the front and repeats moved to the back. */
function rootFirst(findings: Sighting[]): Sighting[] {
  const root = findings.find(({ message }) => FUNDAMENTAL.test(message));
  const seen = new Set<string>();
  const distinct: Sighting[] = [];
  const repeats: Sighting[] = [];
  for (const finding of new Set(root ? [root, ...findings] : findings)) {
    (seen.has(finding.message) ? repeats : distinct).push(finding);
    seen.add(finding.message);
  }
  return [...distinct, ...repeats];
}
