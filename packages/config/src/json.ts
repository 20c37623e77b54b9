import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { InputError } from './problems';
import { type Document, lineAt } from './text-file';

/** Comments and trailing commas are allowed, as they are in `nx.json`. */
export function parseJson(text: string, name: string): Document {
  try {
    return readDocument(text, name);
  } catch (cause) {
    if ((cause as Error).name !== 'RangeError') throw cause;
    throw new InputError(`${name}:1: the JSON is nested too deeply.`, { cause });
  }
}

/** Each step recurses, so any of them may overflow the stack. */
function readDocument(text: string, name: string): Document {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const near = text.slice(error.offset).split('\n')[0]?.slice(0, 30);
    throw new InputError(
      `${name}:${lineAt(text, error.offset)}: this is not valid JSON: ${cause}${near ? ` at ${near}` : ''}`,
    );
  }
  if (!tree) throw new InputError(`${name}:1: this is not valid JSON: it is empty`);
  const repeated = repeatedKey(tree);
  if (repeated) {
    throw new InputError(
      `${name}:${lineAt(text, repeated.offset)}: the key "${repeated.value}" appears twice. Keep one.`,
    );
  }
  const lineOf: Document['lineOf'] = (path) => {
    const node = findNodeAtLocation(tree, path as (string | number)[]);
    if (!node) return lineOf(path.slice(0, -1));
    return lineAt(text, (node.parent?.type === 'property' ? node.parent : node).offset);
  };
  return { name, data: structuredClone(getNodeValue(tree)), lineOf };
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
  return undefined;
}
