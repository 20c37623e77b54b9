// The rules that the instincts have for some errors, and the other places that a fresh fix fits.
import { join } from 'node:path';
import { listPaths, readIfThere } from '#disk';
import { fixedWordsOf, matchAt, matchMessage, type Rule } from '#rules';
import { familyOf, KINDS, parse } from '#syntax';
import { withLibrary } from '../instincts/open';
import { errorOf, rulesOf, writtenRulesOf } from '../instincts/rules';
import type { FixReport } from '../instincts/store-lessons';
import type { LearningPaths } from '../record/paths';

/** A hook must not keep its client waiting. */
const PATIENCE_MS = 1500;

export interface RecalledRules {
  rules: { rule: Rule; instinct: string }[];
  /** What is wrong with each rule that could not be read. */
  faults: string[];
}

/** `codes` are those of the errors at hand. */
export function recallRules(paths: LearningPaths, codes: ReadonlySet<string | undefined>): RecalledRules {
  const active = withLibrary(paths, {}, (library) => library.find()).filter(
    ({ status }) => status === 'active',
  );
  const near = active.filter(
    (one) => one.action.includes('```rule') || (one.fields.fingerprint && codes.has(errorOf(one).code)),
  );
  return {
    rules: near.flatMap((one) =>
      rulesOf(one)
        .filter(({ code }) => code === undefined || codes.has(code))
        .map((rule) => ({ rule, instinct: one.id })),
    ),
    faults: near.flatMap((one) =>
      writtenRulesOf(one).faults.map((fault) => `A rule in ${one.file} is not used: ${fault}.`),
    ),
  };
}

/** No check has reported those places yet, so only a rule that names something can be counted. */
export function describeOtherPlaces(paths: LearningPaths, pass: string): string | undefined {
  const instincts = withLibrary(paths, { hurry: true }, (library) => {
    const [row] = library.db.all<{ json: string }>('SELECT json FROM fixes ORDER BY rowid DESC LIMIT 1');
    const report = row && (JSON.parse(row.json) as FixReport);
    return report?.fixedBy === pass ? report.instincts.flatMap((id) => library.find('id = ?', id)) : [];
  });
  const deadline = Date.now() + PATIENCE_MS;
  const places = new Set<string>();
  for (const instinct of instincts) {
    for (const rule of writtenRulesOf(instinct).rules.filter(
      ({ inside, before, after }) => !inside && before !== after,
    ))
      for (const place of findPlaces(rule, errorOf(instinct).message, paths.root, deadline))
        places.add(place);
  }
  if (places.size === 0) return undefined;
  const count = `${Date.now() > deadline ? 'at least ' : ''}${places.size} other place${places.size === 1 ? '' : 's'}`;
  return `This fix fits ${count}: run knack heal --all`;
}

function* findPlaces(rule: Rule, message: string, root: string, deadline: number): Generator<string> {
  const given = matchMessage(rule.message, message) ?? {};
  const named = Object.entries(given).flatMap(([digit, { text }]) =>
    rule.before.includes(`$${digit}`) ? text : [],
  );
  const [word] = [...fixedWordsOf(rule.before), ...named]
    .filter((one) => /^[A-Za-z_$]/.test(one))
    .sort((a, b) => b.length - a.length);
  if (!word) return;
  const files = listPaths(root, ['grep', '-z', '-l', '-I', '-F', '--untracked', '-e', word], {
    timeoutMs: PATIENCE_MS,
  });
  for (const path of files.filter((one) => familyOf(one) === rule.language)) {
    if (Date.now() > deadline) return;
    const source = parse(path, readIfThere(join(root, path)) ?? '');
    for (const name of source?.root
      .findAll(...KINDS.name, 'string')
      .filter(({ text }) => text.includes(word)) ?? []) {
      const node = [name, ...name.ancestors.slice(0, 4)].find((one) => matchAt(rule, one, given));
      if (node) yield `${path}:${node.start}:${node.end}`;
    }
  }
}
