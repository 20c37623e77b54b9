// The rules of an instinct: its `rule` blocks, or else what its diff gives.
import { learnRules, parseRule, renderRule, type Rule, testOnLines } from '#rules';
import { type Hunk, parseHunks } from '../lesson/hunks';
import type { Instinct } from './file';
import { blockIn, blocksIn, fenced } from './markdown';

export function writtenRulesOf({ action }: Pick<Instinct, 'action'>): { rules: Rule[]; faults: string[] } {
  const read = blocksIn(action, 'rule').map(parseRule);
  return {
    rules: read.filter((one) => typeof one !== 'string'),
    faults: read.filter((one) => typeof one === 'string'),
  };
}

export function errorOf({ trigger }: Instinct): { code?: string; message: string } {
  const [, code, message = ''] = /fails with: (?:((?![A-Z][a-z]+Error)[\w@/-]+): )?(.*)/.exec(trigger) ?? [];
  return { code, message };
}

/** How far an instinct's rules have been shown to reproduce its edit. */
type Standing = 'reproduced' | 'unexplained' | 'refuted';

/** Its rules, each tested against its diff unless it has passed on whole files or is a person's. */
export function rulesOf(instinct: Instinct): { rule: Rule; standing: Standing }[] {
  const { action } = instinct;
  const hunks = parseHunks(blockIn(action, 'diff') ?? '');
  if (!/^`{3,}rule/m.test(action))
    return deriveRules(instinct, hunks).map((rule) => ({
      rule,
      standing: hunks.length > 1 ? 'unexplained' : 'reproduced',
    }));

  const { rules } = writtenRulesOf(instinct);
  const changes = hunks.map(({ path, removed, added }) => ({
    path,
    before: removed.join('\n'),
    after: added.join('\n'),
  }));
  const isSound = ({ isTested, examples }: Rule) => isTested || examples === undefined;
  const standing = rules.every(isSound)
    ? 'reproduced'
    : testOnLines(rules, changes, errorOf(instinct).message);
  return rules.map((rule) => ({ rule, standing: isSound(rule) ? 'reproduced' : standing }));
}

/** A diff has only whole lines, and no column, so a rule from it holds wherever in the error's reach it fits. */
function deriveRules(instinct: Instinct, hunks: Hunk[]): Rule[] {
  const { fields } = instinct;
  const error = errorOf(instinct);
  const isAtError = hunks.every(({ path, removed }) => path === fields.error_file && removed.length > 0);
  if (!isAtError || fields.rules === 'none' || error.message.endsWith('...')) return [];
  return hunks.flatMap(({ path, removed, added }) => {
    // A line that opens a block can be parsed once the block is closed.
    const [before, after] = [removed, added].map((lines) =>
      lines
        .join('\n')
        .replace(/^\s*\} /, '')
        .replace(/\{\s*$/, '{}'),
    ) as [string, string];
    const column = [...before].findIndex((sign, index) => sign !== after[index]) + 1;
    const rules =
      column > 0 && column <= (removed[0]?.length ?? 0)
        ? learnRules([{ path, before, after, sites: [{ ...error, line: 1, column }] }])
        : [];
    return rules.map((rule) => ({ ...rule, at: undefined }));
  });
}

export function renderRules(rules: readonly string[]): string {
  return rules.map((rule) => fenced('rule', rule)).join('\n\n');
}

/** The text of an instinct with each of its rules changed. One that cannot be read stays as it is. */
export function withRulesChanged(text: string, change: (rule: Rule) => Rule): string {
  return blocksIn(text, 'rule').reduce((result, block) => {
    const rule = parseRule(block);
    const next = typeof rule === 'string' ? rule : change(rule);
    return typeof next === 'string' || next === rule ? result : result.replace(block, () => renderRule(next));
  }, text);
}
