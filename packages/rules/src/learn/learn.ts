// From verified edits to the rules that reproduce them all.
import { codeFamilyOf } from '#syntax';
import type { Rewriting, Rule } from '../rule';
import type { TypeAt } from '../site';
import { generalise, mergeEqual } from './generalise';
import { fitsExample, reproducesExample, reproducesFile } from './reproduce';
import { listStatedRules } from './stated';
import { type MendedFile, type TaughtFile, teachFromFile } from './teach';

const MOST_FILES_A_CODE = 40;
const MOST_SITES_A_FILE = 300;

interface Options {
  typeAt?: TypeAt;
  /** What the author of the edits says the rules are. */
  stated?: readonly Rewriting[];
}

export function learnRules(mended: readonly MendedFile[], { typeAt, stated = [] }: Options = {}): Rule[] {
  const files = pickFiles(mended).flatMap((file) => teachFromFile(file, typeAt) ?? []);
  const explained = new Set(files.filter((file) => reproducesFile(file)));
  const taught = [...explained].flatMap(({ examples }) => examples);
  const specific = mergeEqual(taught.flatMap(({ rules }) => rules));

  const isRefutedBy = (rule: Rule, file: TaughtFile) => {
    const fitting = file.examples.filter((example) => fitsExample(rule, example, typeAt));
    if (fitting.length === 0) return false;
    if (!fitting.every((example) => reproducesExample(rule, example))) return true;
    if (!explained.has(file)) return file.isAllTaught;
    return rule.also.length > 0 && !reproducesFile(file, rule);
  };
  return [...specific, ...generalise(specific), ...listStatedRules(stated, taught)]
    .filter((rule) => !files.some((file) => isRefutedBy(rule, file)))
    .map((rule) => ({ ...rule, isTested: true }));
}

/** A few files of each kind of error say all that more would. */
function pickFiles(mended: readonly MendedFile[]): MendedFile[] {
  const counts = new Map<string | undefined, number>();
  return mended.filter(({ path, sites }) => {
    const codes = new Set(sites.map(({ code }) => code));
    const isNews = [...codes].some((code) => (counts.get(code) ?? 0) < MOST_FILES_A_CODE);
    if (!isNews || !codeFamilyOf(path) || sites.length > MOST_SITES_A_FILE) return false;
    for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
    return true;
  });
}
