// The values behind the names in a test.
import { isFunction, isMember, KINDS, namesOf, type Source, type SyntaxNode } from '#syntax';
import { MAY_ASSERT } from './matchers';

/** A statement that changes a value in place, or stores it. */
const MUTATES = /^delete |^del |\.(sort|reverse|splice|push|pop|shift|assign|write\w*)\(/;
const SET_UP = /^(before\w*|set_?up\w*)$/i;
const DEPTH = 3;

type Definitions = Map<string, { value: SyntaxNode; scope: SyntaxNode | undefined }[]>;

export function definitionsIn({ root }: Source): Definitions {
  const definitions: Definitions = new Map();
  for (const node of root.findAll('variable_declarator', ...KINDS.assignment)) {
    const [target, value] = [node.named[0], node.field('value') ?? node.field('right')];
    if (!target || !value || /^(await )?(require|import)\([^)]*\)[\w.]*$/.test(value.text)) continue;
    const scope = node.ancestors.find(isFunction);
    const owner = scope?.field('name')?.text ?? namesOf(scope?.parent?.parent).at(-1) ?? '';
    const entry = {
      value,
      scope: node.kind !== 'variable_declarator' && SET_UP.test(owner) ? undefined : scope,
    };
    const names = isMember(target)
      ? namesOf(target).slice(0, 1)
      : target.findAll(...KINDS.name).map(({ text }) => text);
    for (const name of names) if (!definitions.get(name)?.push(entry)) definitions.set(name, [entry]);
  }
  for (const statement of root.findAll('expression_statement', 'delete_statement')) {
    if (!MUTATES.test(statement.text.split(/=>|function/)[0] ?? '') || MAY_ASSERT.test(statement.text))
      continue;
    const entry = { value: statement, scope: statement.ancestors.find(isFunction) };
    for (const { text } of statement.findAll('identifier')) definitions.get(text)?.push(entry);
  }
  return definitions;
}

/** Some expressions, and the values that the names in them are given where those expressions can see it. */
export function follow(start: SyntaxNode[], definitions: Definitions): SyntaxNode[] {
  const reached = new Set(start);
  let latest = start;
  for (let depth = 0; depth < DEPTH && latest.length > 0; depth++) {
    const names = latest.flatMap((node) => node.findAll('identifier', 'shorthand_property_identifier'));
    const visible = names.flatMap((name) =>
      (definitions.get(name.text) ?? []).filter(({ scope }) => scope?.contains(name) ?? true),
    );
    latest = [...new Set(visible.map(({ value }) => value))].filter(
      (value) => !reached.has(value) && !isFunction(value),
    );
    for (const value of latest) reached.add(value);
  }
  return [...reached];
}
