import {
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  parseDocument,
  Scalar,
  visit,
  type YAMLError,
} from 'yaml';
import { messageOf } from '#disk';
import { InputError } from './problems';
import { type Document, lineAt } from './text-file';

const MAX_ALIASES = 1000;
const MAX_DEPTH = 200;

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  DUPLICATE_KEY: 'Keep one of the two.',
  MULTIPLE_DOCS: 'Keep one workflow in a file.',
  BLOCK_AS_IMPLICIT_KEY: 'If the value holds ": ", put it in quotes; otherwise check the indentation.',
  TAG_RESOLVE_FAILED: 'A value that starts with "!" needs quotes.',
};

/** What a faulty line may hold that tells more than the parser can. */
const SUSPECTS: [sign: RegExp, advice: string][] = [
  [/^```/, 'Remove the Markdown fence around it.'],
  [/\u00a0/, 'This line has a no-break space; type an ordinary one.'],
  [/[{[].*\$\{\{/, 'Inside { } or [ ], a value with "${{ }}" needs quotes.'],
];

export function parseYaml(text: string, name: string): Document {
  refuseDeepNesting(text, name);
  const document = parseDocument(text, { merge: true, prettyErrors: false });
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const line = lineAt(text, Math.min(error.pos[0], text.trimEnd().length));
    const advice =
      SUSPECTS.find(([sign]) => sign.test(text.split('\n')[line - 1] ?? ''))?.[1] ?? ADVICE[error.code];
    const cause = error.message.replace(/; please use.*|\.$/, '');
    throw new InputError(
      `${name}:${line}: this is not valid YAML: ${cause}. ${advice ?? 'Check the quotes and the indentation here.'}`,
    );
  }
  visit(document, {
    Scalar(_, node, path) {
      if (losesSpelling(node, path)) node.value = node.source;
    },
    Alias(_, node, path) {
      const anchored = node.resolve(document);
      if (isScalar(anchored) && losesSpelling(anchored, path)) return new Scalar(anchored.source);
      if (anchored) return undefined;
      const line = lineAt(text, node.range?.[0] ?? 0);
      throw new InputError(
        `${name}:${line}: "*${node.source}" names no anchor. A value that starts with "*" needs quotes.`,
      );
    },
  });

  let data: unknown;
  try {
    data = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES }) ?? null));
  } catch (cause) {
    throw new InputError(
      `${name}:1: its aliases are circular, or expand past ${MAX_ALIASES}: ${messageOf(cause).split('\n')[0]}`,
      { cause },
    );
  }
  const lineOf: Document['lineOf'] = (path) => {
    let node: unknown = document.contents;
    let offset = (node as Node | null)?.range?.[0] ?? 0;
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = pair?.value ?? (isSeq(node) ? node.items[Number(key)] : undefined);
      const place = pair?.key ?? node;
      if (isNode(place)) offset = place.range?.[0] ?? offset;
    }
    return lineAt(text, offset);
  };
  return { name, data, lineOf };
}

/** As a number, the version 1.10 would be passed on as 1.1. */
function losesSpelling({ value, source }: Scalar, path: readonly unknown[]): boolean {
  const keys = path.flatMap((parent) => (isPair(parent) && isScalar(parent.key) ? parent.key.value : []));
  const isPassedOn = keys.includes('env') || keys.includes('inputs');
  return isPassedOn && typeof value === 'number' && String(value) !== source;
}

/** The library would build the whole of such a file before it found that out. A short one cannot hurt. */
function refuseDeepNesting(text: string, name: string): void {
  const parser = new Parser();
  for (const lexeme of text.length > 10_000 ? new Lexer().lex(text) : []) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH)
      throw new InputError(`${name}:${lineAt(text, parser.offset)}: it nests more than ${MAX_DEPTH} deep.`);
  }
}
