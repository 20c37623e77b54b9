// The rules that the instincts have for some errors, and the other places that a fresh fix fits.
import { join } from 'node:path';
import { listPaths, readIfThere } from '#disk';
import { fixedWordsOf, matchAt, matchMessage, type Rule } from '#rules';
import { codeFamilyOf, KINDS, parseCode } from '#syntax';
import { withLibrary } from '../instincts/open';
import { errorOf, rulesOf, writtenRulesOf } from '../instincts/rules';
import type { FixReport } from '../instincts/store-lessons';
import type { LearningPaths } from '../record/paths';

/** A hook must not keep its client waiting. */
const PATIENCE_MS = 1500;

export interface RecalledRule {
  rule: Rule;
  instinct: string;
  /** `doubted` has not reproduced all of its instinct's edit, or its last use was rolled back. */
  trust: 'approved' | 'tested' | 'doubted';
  /** Of the error that taught it. */
  message: string;
}

/** `codes` are those of the errors at hand. Also gives what is wrong with each rule that cannot be used. */
export function recallRules(
  paths: LearningPaths,
  codes: ReadonlySet<string | undefined>,
): { rules: RecalledRule[]; faults: string[] } {
  const near = withLibrary(paths, {}, (library) => library.find()).filter(
    (instinct) =>
      instinct.status === 'active' &&
      (instinct.action.includes('```rule') ||
        (instinct.fields.fingerprint && codes.has(errorOf(instinct).code))),
  );
  const rules: RecalledRule[] = [];
  const faults = new Set<string>();
  for (const instinct of near) {
    const { id, file, approved, isUndone } = instinct;
    for (const fault of writtenRulesOf(instinct).faults)
      faults.add(`A rule in ${file} is not used: ${fault}.`);
    for (const { rule, standing } of rulesOf(instinct)) {
      if (rule.code !== undefined && !codes.has(rule.code)) continue;
      const tested = standing === 'reproduced' && !isUndone ? 'tested' : 'doubted';
      if (approved || standing !== 'refuted')
        rules.push({
          rule,
          instinct: id,
          trust: approved ? 'approved' : tested,
          message: errorOf(instinct).message,
        });
      else
        faults.add(
          `A rule in ${file} is not used: it does not give the edit that it was learned from. If it is right, delete its "examples" line.`,
        );
    }
  }
  return { rules, faults: [...faults] };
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
      ({ inside, before, after, isWithdrawn }) => !inside && before !== after && !isWithdrawn,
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
  for (const path of files.filter((one) => codeFamilyOf(one) === rule.language)) {
    if (Date.now() > deadline) return;
    const source = parseCode(path, readIfThere(join(root, path)) ?? '');
    for (const name of source?.root
      .findAll(...KINDS.name, 'string')
      .filter(({ text }) => text.includes(word)) ?? []) {
      const node = [name, ...name.ancestors.slice(0, 4)].find((one) => matchAt(rule, one, given));
      if (node) yield `${path}:${node.start}:${node.end}`;
    }
  }
}
