// What can keep an assertion from running, or its failure from counting.
import { calleeOf, isCall, isFunction, isMember, KINDS, namesOf, type SyntaxNode } from '#syntax';

const CONDITIONAL =
  /^(if_statement|ternary_expression|conditional_expression|while_statement|switch_case|catch_clause|except_clause)$/;
const LATER = /^(setTimeout|setImmediate|setInterval|nextTick|queueMicrotask|on|once|addEventListener)$/;
const CATCHING = /^(catch|allSettled|throws|rejects|expect|suppress|raises)$/;
const OF_FRAMEWORK = /^(?:fakeAsync|waitForAsync|inject|marbles)$/;
const LEAVES = /^(return|continue|break)_statement$/;
const STOPS =
  /^(t|ctx|context|this|self|pytest|test)\.(skip|skipTest|todo|xfail)$|^(process|sys|os)\._?exit$|^(pending|skip)$/;

export type Shield = 'condition' | 'swallowed' | 'never called' | 'not awaited' | 'wrapped' | 'left early';

export function shieldsOf(assertion: SyntaxNode, isAsync: boolean, uses: (name: string) => number): Shield[] {
  const shields: Shield[] = isAsync && isFloating(assertion) ? ['not awaited'] : [];
  let inner = assertion;
  for (const node of assertion.ancestors) {
    const shield = shieldOf(node, inner, uses);
    if (shield) shields.push(shield);
    inner = node;
  }
  return shields;
}

function shieldOf(node: SyntaxNode, inner: SyntaxNode, uses: (name: string) => number): Shield | undefined {
  const { kind } = node;
  if (KINDS.block.includes(kind))
    return exitsOf(node).some(({ end }) => end <= inner.start) ? 'left early' : undefined;
  if (CONDITIONAL.test(kind)) return 'condition';
  if (/^(binary_expression|boolean_operator)$/.test(kind))
    return inner === node.named[0] ? undefined : 'condition';
  if (kind === 'try_statement') return inner === node.named[0] && swallows(node) ? 'swallowed' : undefined;
  if (kind === 'with_statement')
    return /\b(suppress|raises)\(/.test(node.named[0]?.text ?? '') && inner !== node.named[0]
      ? 'swallowed'
      : undefined;
  if (isMember(node))
    return node.named.at(-1)?.text === 'catch' &&
      !/throw|done|reject/.test(node.parent?.named.at(-1)?.text ?? '')
      ? 'swallowed'
      : undefined;
  return isFunction(node) ? shieldOfFunction(node, uses) : undefined;
}

function shieldOfFunction(fn: SyntaxNode, uses: (name: string) => number): Shield | undefined {
  const { parent } = fn;
  const call = parent && /^argument/.test(parent.kind) ? parent.parent : undefined;
  if (call) {
    const name = namesOf(calleeOf(call)).at(-1) ?? '';
    const isWaitedFor = call.ancestors
      .filter(isFunction)
      .some((outer) =>
        /\b(done|resolve)\b/.test(outer.field('parameters')?.text ?? outer.field('parameter')?.text ?? ''),
      );
    if (CATCHING.test(name)) return 'swallowed';
    const isBodyOfTest =
      /^(?:it|test)$/.test(String(namesOf(call.parent?.parent)[0])) && call.parent?.kind === 'arguments';
    if (isBodyOfTest && !OF_FRAMEWORK.test(name)) return 'wrapped';
    const isLost =
      LATER.test(name) ||
      ((name === 'then' || (name === 'forEach' && fn.text.startsWith('async'))) && isFloating(call));
    return isLost && !isWaitedFor ? 'not awaited' : undefined;
  }
  const holder = parent?.kind === 'variable_declarator' ? parent : fn;
  const name = holder.field('name')?.text;
  const isLocal = fn.ancestors.some(isFunction) || !/^(function_definition|method_definition)$/.test(fn.kind);
  const isExported = fn.ancestors.slice(0, 3).some(({ kind }) => kind === 'export_statement');
  const isUnused =
    name === undefined
      ? /^(expression_statement|unary_expression)$/.test(
          holder.ancestors.find(({ kind }) => kind !== 'parenthesized_expression')?.kind ?? '',
        )
      : uses(name) <= 1;
  return isLocal && !isExported && fn.kind !== 'method_definition' && isUnused ? 'never called' : undefined;
}

/** Nothing waits for this promise. */
function isFloating(node: SyntaxNode): boolean {
  const holder = node.ancestors.find((up) => !isMember(up) && !isCall(up));
  return holder?.kind === 'expression_statement' || !!holder?.text.startsWith('void ');
}

function swallows(statement: SyntaxNode): boolean {
  return statement.named.slice(1).some((clause) => {
    const body = clause.named.at(-1)?.named ?? [];
    if (clause.kind === 'finally_clause') return body.some(({ kind }) => kind === 'return_statement');
    const passesOn = body.some(({ text }) =>
      /^(throw|raise|(return )?(done|reject|fail|\w+\.fail)\(\w)/.test(text),
    );
    return /^(catch|except)_clause$/.test(clause.kind) && !passesOn;
  });
}

const knownExits = new WeakMap<SyntaxNode, SyntaxNode[]>();

/** The statements of a block that may leave it without failing. */
function exitsOf(block: SyntaxNode): SyntaxNode[] {
  let exits = knownExits.get(block);
  if (!exits) {
    const owner = block.ancestors.find(isFunction);
    const mayExit = block.named.filter(({ text }) =>
      /\b(return|continue|break|skip\w*|todo|xfail|_?exit|pending)\b/.test(text),
    );
    exits = mayExit.filter((statement) =>
      statement
        .findAll('return_statement', 'continue_statement', 'break_statement', ...KINDS.call)
        .some((node) => {
          if (!LEAVES.test(node.kind) && !STOPS.test(namesOf(node).join('.'))) return false;
          const isSkippedTest = isCall(node) && node.findAll(...KINDS.function).length > 0;
          const loop =
            /^(continue|break)/.test(node.kind) &&
            node.ancestors.find(({ kind }) => /^(for|while|do|switch)/.test(kind));
          return (
            !isSkippedTest && node.ancestors.find(isFunction) === owner && !(loop && statement.contains(loop))
          );
        }),
    );
    knownExits.set(block, exits);
  }
  return exits;
}
