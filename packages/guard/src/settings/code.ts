// The data that a file of settings in JavaScript exports, as far as that shows without running it.
import {
  argumentsOf,
  calleeOf,
  importsOf,
  isCall,
  isFunction,
  isLiteral,
  isMember,
  namesOf,
  type Source,
  stringOf,
  type SyntaxNode,
  unwrap,
} from '#syntax';
import { withoutLayout } from '../edit/lines';

/** Under this key stands code that changes the data in a way that is not followed. */
export const CODE = '(code)';
const DEEPEST = 12;
const EXPORTED = /^(?:module\.)?exports\b/;
const RESHAPES = /^(?:filter|map|flatMap|slice|reduce|splice|pop|shift|forEach|assign|fromEntries)$/;

/** A value that comes from another module, or is computed. */
export class Reference {
  constructor(readonly name: string) {}
}

export function readExportedData(source: Source): unknown[] {
  const { root } = source;
  const modules = new Map(
    importsOf(source).flatMap(({ from, bindings }) =>
      bindings.map(({ local, imported }) => [
        local,
        /^\w+$/.test(imported) && imported !== 'default' ? `${from}.${imported}` : from,
      ]),
    ),
  );
  const constants = new Map(
    root
      .findAll('variable_declarator')
      .map((node) => [String(node.field('name')?.text), node.field('value')]),
  );

  function evaluate(given: SyntaxNode | undefined, depth: number): unknown {
    if (!given || depth > DEEPEST) return [];
    const node = unwrap(given);
    const { kind, named } = node;
    const evaluateAll = (nodes: SyntaxNode[]) => nodes.map((part) => evaluate(part, depth + 1));
    if (isLiteral(node)) return stringOf(node) ?? node.text;
    if (kind === 'array') return evaluateAll(named);
    if (kind === 'spread_element') return evaluate(named[0], depth + 1);
    if (kind === 'object') return evaluateObject(node, depth + 1);
    if (kind === 'ternary_expression') return evaluateAll(named.slice(1));
    if (isFunction(node)) {
      const body = node.field('body');
      const results =
        body?.kind === 'statement_block'
          ? body.findAll('return_statement').flatMap((statement) => statement.named)
          : [body ?? []].flat();
      return evaluateAll(results);
    }
    const names = namesOf(node);
    const [head = ''] = names;
    if (isCall(node) && head === 'require')
      return new Reference([stringOf(node.findAll('string')[0]), ...names.slice(1)].join('.'));
    if (isCall(node)) return evaluateCall(node, evaluateAll);
    const constant = modules.has(head) || isMember(node) ? undefined : constants.get(head);
    if (constant) return evaluate(constant, depth + 1);
    const module = modules.get(head);
    return new Reference(withoutLayout(module ? module + node.text.slice(head.length) : node.text));
  }

  function evaluateObject({ named }: SyntaxNode, depth: number): Record<string, unknown> {
    const data = new Map<string, unknown>();
    for (const member of named) {
      const [key, value = member] = member.kind === 'pair' ? member.named : [member];
      const found =
        member.kind === 'method_definition' ? { [CODE]: withoutLayout(member.text) } : evaluate(value, depth);
      const isRecord = typeof found === 'object' && !Array.isArray(found) && !(found instanceof Reference);
      if (member.kind !== 'spread_element')
        data.set(stringOf(key) ?? String((member.field('name') ?? key)?.text), found);
      else if (isRecord) for (const entry of Object.entries(Object(found) as object)) data.set(...entry);
      else data.set('...', [data.get('...') ?? [], found]);
    }
    return Object.fromEntries(data);
  }

  return root.named.flatMap((statement): unknown[] => {
    const [first] = statement.named;
    if (statement.kind === 'export_statement') {
      const declared = statement.field('declaration')?.findAll('variable_declarator').slice(0, 1) ?? [];
      return [statement.field('value') ?? declared.map((node) => node.field('value'))]
        .flat()
        .map((value) => evaluate(value, 0));
    }
    if (EXPORTED.test(statement.text)) return [evaluate(first?.field('right'), 0)];
    const declares = /^(?:import_statement|hash_bang_line|empty_statement)$|_declaration$/.test(
      statement.kind,
    );
    return declares || /^['"]use /.test(statement.text) ? [] : [{ [CODE]: withoutLayout(statement.text) }];
  });
}

function evaluateCall(call: SyntaxNode, evaluateAll: (nodes: SyntaxNode[]) => unknown[]): unknown {
  const name = String(namesOf(call).at(-1));
  const given = evaluateAll(argumentsOf(call));
  const callee = calleeOf(call);
  if (name === 'globalIgnores') return { ignores: given[0] };
  if (name === 'extends') return { extends: given };
  const owner =
    callee && isMember(callee) && (RESHAPES.test(name) || name === 'concat')
      ? evaluateAll(callee.named.slice(0, 1))
      : [];
  if (RESHAPES.test(name)) return [owner, { [CODE]: withoutLayout(call.text) }];
  return given.length + owner.length > 0 ? [owner, given] : new Reference(withoutLayout(call.text));
}
