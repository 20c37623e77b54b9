// Carries a change of parameters to a call, to a function that is handed on, and to an implementation.
import {
  argumentsOf,
  calleeOf,
  findBinding,
  isSequence,
  listVariables,
  type Piece,
  type Source,
  type SyntaxNode,
} from '#syntax';
import type { Use } from '../callers/use';
import { type CallChange, isGathered } from '../model/change';
import { findAccess, hasKeyword } from '../code/nodes';
import { type Argument, writeArguments, writeForwarded } from './arguments';
import { type Edit, insert, readLineBreak, replace } from './edit';
import { isInert, mustKeepOrder } from './effects';

/** Nothing that a statement does comes before a call that stands within only these. */
const BEFORE_ALL_ELSE =
  /^((await|parenthesized|as|non_null)_expression|variable_declarator|lexical_declaration|(return|expression|export|throw)_statement)$/;

const TYPED_BY_CONTEXT = /^(object|array|ternary_expression|spread_element)$/;

export class CallEditor {
  private readonly takenNames = new Set<string>();

  constructor(
    private readonly source: Source,
    /** Variables that other edits may rename. */
    private readonly renamed: ReadonlySet<string>,
  ) {}

  /** Gives nothing if no edit is safe. */
  edit(use: Use, call: CallChange): Edit[] | undefined {
    if (use.kind === 'value' || use.kind === 'callback') return this.wrapValue(use, call);
    return use.kind === 'implementation' ? this.reorderParameters(use, call) : this.editCall(use, call);
  }

  private editCall(use: Use, call: CallChange): Edit[] | undefined {
    const { node, change } = use;
    const list = node.field('arguments');
    const nodes = argumentsOf(node);
    if (list?.kind !== 'arguments') return undefined;
    const isSpread = nodes.slice(0, call.parameters.length).some(({ kind }) => kind === 'spread_element');
    if (isSpread) return this.wrapCall(use, call, call.parameters.length);
    const given = nodes.flatMap((argument, index) => {
      const slot = call.parameters[index]?.slot ?? (call.hasRest ? { index } : undefined);
      const name = this.renamed.has(argument.text) ? undefined : argument.text;
      return slot ? { slot, node: argument, name, value: toSpan(argument) } : [];
    });
    if (given.length < nodes.length) return undefined;

    const isInTheWay = given.some((first, index) =>
      given
        .slice(index + 1)
        .some((second) => second.slot.index < first.slot.index && mustKeepOrder(first.node, second.node)),
    );
    if (!isInTheWay) return [replace(list, change, ...writeArguments(list, given, call))];
    // The last that matters stays in the call, where it is still evaluated last.
    const early = new Set(given.filter((argument) => !isInert(argument.node)).slice(0, -1));
    const statement = findOwnStatement(node);
    const needsContext = [...early].some((argument) => TYPED_BY_CONTEXT.test(argument.node.kind));
    if (!statement || needsContext) return this.wrapCall(use, call, given.length);

    const ending =
      (statement.text.endsWith(';') ? ';' : '') + readLineBreak(this.source.text, statement.start);
    const declarations: Piece[] = [];
    const named = given.map((argument, index): Argument => {
      if (!early.has(argument)) return argument;
      const name = this.chooseName(call.parameters[index]?.name);
      this.takenNames.add(name);
      declarations.push(`const ${name} = `, argument.value, ending);
      return { ...argument, name, value: name };
    });
    return [
      insert(findStartOfComments(statement), change, ...declarations),
      replace(list, change, ...writeArguments(list, named, call)),
    ];
  }

  /** `((to, from) => days(from, to))(late(), early())` evaluates its arguments as ever. */
  private wrapCall({ node, change }: Use, call: CallChange, count: number): Edit[] | undefined {
    const list = node.field('arguments');
    if (!list || call.hasRest || !isPlainCallee(node) || startsStatement(node)) return undefined;
    const names = call.parameters.slice(0, count).map(({ name }) => this.chooseName(name));
    const callee = { start: node.start, end: list.start };
    const pieces = [`((${names.join(', ')}) => `, callee, `${writeForwarded(names, call)})`, toSpan(list)];
    return [{ ...replace(node, change, ...pieces), isAwkward: true }];
  }

  private wrapValue({ node, change, kind, arity }: Use, call: CallChange): Edit[] | undefined {
    const access = findAccess(node);
    if (
      call.hasRest ||
      !/^(arguments|pair|array|variable_declarator|jsx_expression)$/.test(access.parent?.kind ?? '')
    )
      return undefined;
    const names = call.parameters.map(({ name }) => this.chooseName(name));
    const [inOldOrder, inNewOrder] = [`(${names.slice(0, arity).join(', ')})`, writeForwarded(names, call)];
    const [taken, given] = kind === 'value' ? [inOldOrder, inNewOrder] : [inNewOrder, inOldOrder];
    // The name between the two is left to the edit that may rename it.
    const edits = [insert(access.start, change, `${taken} => `), insert(access.end, change, given)];
    return edits.map((edit) => ({ ...edit, isAwkward: true }));
  }

  private reorderParameters({ node, change }: Use, call: CallChange): Edit[] | undefined {
    const { parameters } = call;
    const written = node.kind === 'formal_parameters' ? node.named : [node];
    const isOdd = ({ text }: SyntaxNode) => /^(\.\.\.|this\b)/.test(text);
    if (written.length > parameters.length || written.some(isOdd)) return undefined;
    if (parameters.some(({ slot }) => isGathered(slot))) return undefined;
    const given = written.flatMap((parameter, index) => {
      const slot = parameters[index]?.slot;
      return slot ? { slot, node: parameter, value: toSpan(parameter) } : [];
    });
    if (given.every(({ slot }, index) => slot.index === index)) return [];
    const count = Math.max(...given.map(({ slot }) => slot.index)) + 1;
    const reordered = Array.from(
      { length: count },
      (_, position) => given.find(({ slot }) => slot.index === position)?.node,
    );
    if (!canStandInOrder(reordered)) return undefined;
    if (given.length === parameters.length)
      return [replace(node, change, ...writeArguments(node, given, { parameters, required: 0 }))];

    // A function that takes only the first few must now name those that come before them.
    const pieces = reordered.flatMap((parameter, position): Piece[] => {
      const name = parameters.find(({ slot }) => slot.index === position)?.name ?? position;
      return [position === 0 ? '(' : ', ', parameter ? toSpan(parameter) : this.chooseName(`_${name}`)];
    });
    return [{ ...replace(node, change, ...pieces, ')'), isAwkward: true }];
  }

  private chooseName(wanted = 'value', number = 1): string {
    const name = number > 1 ? `${wanted}${number}` : wanted;
    const isTaken = this.takenNames.has(name) || listVariables(this.source, name).length > 0;
    return isTaken ? this.chooseName(wanted, number + 1) : name;
  }
}

/** Nothing that is required may follow `name?`, and a default can only read the parameters before it. */
function canStandInOrder(parameters: (SyntaxNode | undefined)[]): boolean {
  return parameters.every((parameter, index) => {
    const later = parameters.slice(index + 1);
    const fallback = parameter?.field('value') ?? parameter?.field('right');
    const isRequired = (follower?: SyntaxNode) =>
      follower?.kind !== 'optional_parameter' && !follower?.field('value');
    if (parameter?.kind === 'optional_parameter') return !later.some(isRequired);
    const bindings = fallback?.findAll('identifier').flatMap((name) => findBinding(name.text, name) ?? []);
    return !bindings?.some((binding) => later.some((follower) => follower?.contains(binding)));
  });
}

/** The statement in a block of which a call is the first thing to be evaluated. */
function findOwnStatement(call: SyntaxNode): SyntaxNode | undefined {
  const around = call.ancestors.slice(0, call.ancestors.findIndex(isSequence));
  const isFirst = ({ kind, named }: SyntaxNode) =>
    BEFORE_ALL_ELSE.test(kind) && (kind !== 'lexical_declaration' || named.length === 1);
  const statement = around.at(-1);
  const isInBlock = /^(program|statement_block)$/.test(statement?.parent?.kind ?? '');
  return isPlainCallee(call) && isInBlock && around.every(isFirst) ? statement : undefined;
}

/** Those on the lines just above a statement are about it. */
function findStartOfComments({ source, start }: SyntaxNode): number {
  const above = source.text.slice(Math.max(0, start - 2000), start);
  return (
    start - (/(?<=\n[ \t]*)(?:(?:\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/)\r?\n[ \t]*)+$/.exec(above)?.[0].length ?? 0)
  );
}

function isPlainCallee(call: SyntaxNode): boolean {
  return (
    /^(?!super$)[\w$.]+$/.test(calleeOf(call)?.text ?? '') &&
    !hasKeyword(call, '?.') &&
    !hasKeyword(call, 'optional_chain')
  );
}

/** With no semicolon before it, a bracket would go on from the line above. */
function startsStatement(call: SyntaxNode): boolean {
  return call.ancestors.some(
    ({ kind, start, text }) => kind === 'expression_statement' && start === call.start && !text.endsWith(';'),
  );
}

function toSpan({ start, end }: SyntaxNode): { start: number; end: number } {
  return { start, end };
}
