// Writes the rewrites of rules into one file, with the further edits that each needs.
import {
  fillPattern,
  listVariables,
  matchPattern,
  parseCode,
  type Rewrite,
  type Source,
  type Span,
  splice,
  tokensOf,
} from '#syntax';
import { isRenaming } from '../rule';
import { fixedWordsOf } from '../words';
import { makeAsync } from './await';
import { type ImportStep, listImportSteps } from './imports';
import { listRenamings, spellName } from './names';
import { type Placed, textOf } from './write';

interface EditedFile {
  text: string;
  /** For each rewrite that could be made, where it stands, and where its further edits do. */
  written: Map<Placed, { to: Span; further: Span[] }>;
}

/** An edit is made whole or not at all. `verbatim` are made as they are. */
export function editFile(source: Source, chosen: readonly Placed[], verbatim: Rewrite[] = []): EditedFile {
  const rewrites = new Map<string, Rewrite>();
  // Several errors may ask for one edit.
  const unify = (rewrite: Rewrite) => {
    const key = JSON.stringify([
      rewrite.start,
      rewrite.end,
      rewrite.pieces.filter((piece) => typeof piece === 'string'),
    ]);
    if (!rewrites.has(key)) rewrites.set(key, rewrite);
    return rewrites.get(key) ?? rewrite;
  };
  const plans = chosen.map((placed) => ({
    placed,
    parts: [placed.rewrite, ...listFurtherEdits(placed)].map(unify),
  }));
  const spliced = splice(source, [...rewrites.values(), ...verbatim]);
  const whole = plans.filter(({ parts }) => parts.every((part) => spliced.placed.has(part)));
  if (whole.length < plans.length)
    return editFile(
      source,
      whole.map(({ placed }) => placed),
      verbatim,
    );

  const file: EditedFile = { text: spliced.text, written: new Map() };
  for (const { placed, parts } of plans) {
    const spans = parts
      .flatMap((part) => spliced.placed.get(part) ?? [])
      .map(({ start, end }) => ({ start, end }));
    const [to, ...further] = spans;
    if (to) file.written.set(placed, { to, further });
  }
  // Only at the end is it known whether anything still uses an import, so the last site of each rule sees to those.
  const lastOfEach = new Map(
    chosen.map((placed) => [isMove(placed) ? placed.match.node : placed.rule, placed]),
  );
  for (const placed of lastOfEach.values())
    for (const step of listImportSteps(placed)) editImports(file, source.path, step, placed);
  return file;
}

function isMove({ rule }: Placed): boolean {
  return rule.before === rule.after;
}

function editImports(file: EditedFile, path: string, step: ImportStep, placed: Placed): void {
  const source = parseCode(path, file.text);
  const rewrite = source && step(source);
  if (!rewrite) return;
  const { start, end, pieces } = rewrite;
  const inserted = textOf(pieces, file.text);
  file.text = file.text.slice(0, start) + inserted + file.text.slice(end);
  const move = (offset: number) =>
    offset >= end ? offset + inserted.length - (end - start) : Math.min(offset, start);
  for (const span of [...file.written.values()].flatMap(({ to, further }) => [to, ...further]))
    Object.assign(span, { start: move(span.start), end: move(span.end) });
  file.written.get(placed)?.further.push({ start, end: start + inserted.length });
}

function listFurtherEdits(placed: Placed): Rewrite[] {
  const renamed = listRenamings(placed).flatMap(({ to, places }) =>
    places.flatMap((place) => spellName(place, to, 'variable') ?? []),
  );
  return [...renamed, ...makeAsync(placed), ...listAlso(placed)];
}

/** Each is looked for around the names that it spells out. */
function listAlso({ rule, match }: Placed): Rewrite[] {
  const slots = Object.entries(match.bindings).filter(([name]) => /\d/.test(name));
  const given = Object.fromEntries(slots.map(([name, { text }]) => [name, { text }]));
  return rule.also.flatMap((also) => {
    const { before, after } = also;
    if (isRenaming(also)) return [];
    const words = [...fixedWordsOf(before), ...slots.map(([, { text }]) => text)];
    const names = words.flatMap((word) => listVariables(match.node.source, word));
    const nodes = new Set(
      names.flatMap((name) => (tokensOf(before).length === 1 ? [name] : name.ancestors.slice(0, 2))),
    );
    return [...nodes].flatMap((node) => {
      const found = node === match.node ? undefined : matchPattern(before, node, { given });
      const pieces = found && fillPattern(before, after, found);
      return found && pieces ? { start: found.start, end: found.end, pieces } : [];
    });
  });
}
