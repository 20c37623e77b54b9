// Applies rules to one file, at its reported errors and nowhere else. Where a rule is unsure, it abstains.
import { codeFamilyOf, parseCode, type Span } from '#syntax';
import type { Rule } from '../rule';
import type { Site, TypeAt } from '../site';
import { chooseRule } from './choose';
import type { Doubt } from './doubt';
import { editFile } from './edit-file';
import { listDeclared } from './names';
import { codeAt, fitsError } from './place';
import type { Placed } from './write';

export interface RuleEdit<Given extends Site> {
  site: Given;
  rule: Rule;
  /** The code that it matched, and where that stood and now stands. */
  code: string;
  from: Span;
  to: Span;
  /** Where its imports and other edits now stand. */
  further: Span[];
}

export interface Abstention<Given extends Site> {
  site: Given;
  doubt: Doubt;
  /** The rule that came closest. */
  rule: Rule;
}

interface Options<Given extends Site> {
  typeAt?: TypeAt;
  /** An edit that is not wanted is left out, and no other rule makes it. */
  isWanted?(edit: Pick<RuleEdit<Given>, 'site' | 'rule' | 'code'>): boolean;
}

/** `path` starts at the top of the working tree. */
export function applyRules<Given extends Site>(
  { path, text, sites }: { path: string; text: string; sites: readonly Given[] },
  rules: readonly Rule[],
  { typeAt, isWanted = () => true }: Options<Given> = {},
): { text: string; edits: RuleEdit<Given>[]; abstentions: Abstention<Given>[] } {
  const usable = rules.filter(({ language, isWithdrawn }) => language === codeFamilyOf(path) && !isWithdrawn);
  const listFitting = (site: Given) => usable.filter((rule) => fitsError(rule, site));
  const source = sites.some((site) => listFitting(site).length > 0) ? parseCode(path, text) : undefined;
  if (!source) return { text, edits: [], abstentions: [] };

  const abstentions: Abstention<Given>[] = [];
  const chosen = new Map<Placed, Given>();
  const isFirstToDeclare = watchDeclarations();
  for (const site of sites) {
    const fitting = listFitting(site);
    const [first] = fitting;
    if (!first) continue;
    const choice = chooseRule(fitting, source, site, typeAt);
    if (choice.type === 'abstained') {
      abstentions.push({ site, doubt: choice.doubt, rule: choice.rule ?? first });
      continue;
    }
    const { rule, match } = choice.placed;
    if (!isWanted({ site, rule, code: codeAt(match.node) })) continue;
    if (isFirstToDeclare(choice.placed)) chosen.set(choice.placed, site);
    else abstentions.push({ site, doubt: 'name-clash', rule });
  }

  const file = editFile(source, [...chosen.keys()]);
  const edits = [...chosen].flatMap(([placed, site]) => {
    const { rule, match } = placed;
    const written = file.written.get(placed);
    if (!written) abstentions.push({ site, doubt: 'no-room', rule });
    const from = { start: match.start, end: match.end };
    return written ? { ...written, site, rule, code: codeAt(match.node), from } : [];
  });
  return { text: file.text, edits, abstentions };
}

/** Two edits of one file must not declare one name where both would hold. */
function watchDeclarations(): (placed: Placed) => boolean {
  const taken: (ReturnType<typeof listDeclared>[number] & { start: number })[] = [];
  return (placed) => {
    const { start } = placed.rewrite;
    const declared = listDeclared(placed);
    const clashes = declared.some(({ word, scope }) =>
      taken.some(
        (earlier) =>
          earlier.word === word &&
          earlier.start !== start &&
          (earlier.scope.contains(scope) || scope.contains(earlier.scope)),
      ),
    );
    if (!clashes) taken.push(...declared.map((entry) => ({ ...entry, start })));
    return !clashes;
  };
}
