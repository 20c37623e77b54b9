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
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch (cause) {
    throw new InputError(`${name}:1: the JSON is nested too deeply.`, { cause });
  }
  const [error] = errors;
  if (error || !tree) {
    const cause = error
      ? printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
      : 'it is empty';
    const near = text.slice(error?.offset).split('\n')[0]?.slice(0, 30);
    throw new InputError(
      `${name}:${lineAt(text, error?.offset ?? 0)}: this is not valid JSON: ${cause}${near ? ` at ${near}` : ''}`,
    );
  }
  const repeated = repeatedKey(tree);
  if (repeated) {
    throw new InputError(
      `${name}:${lineAt(text, repeated.offset)}: the key "${repeated.value}" appears twice. Keep one.`,
    );
  }
  const root = tree;
  const lineOf: Document['lineOf'] = (path) => {
    const node = findNodeAtLocation(root, path as (string | number)[]);
    if (!node) return lineOf(path.slice(0, -1));
    return lineAt(text, (node.parent?.type === 'property' ? node.parent : node).offset);
  };
  return { name, data: structuredClone(getNodeValue(root)), lineOf };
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
