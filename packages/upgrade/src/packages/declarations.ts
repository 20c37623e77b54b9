// Where a manifest names the version of a package.
import { isPair, isScalar, parseDocument, visit } from 'yaml';
import { type Declared, readDeclaration } from '#checks';
import { measureBom, withoutBom } from '#disk';

export interface Declaration extends Declared {
  /** Of the range, in the text. */
  start: number;
}

/** It reads `package.json` and the catalogs of pnpm, Yarn and Bun. JSON is YAML too. */
export function declarationsIn(saved: string): Declaration[] {
  const text = withoutBom(saved);
  const found: Declaration[] = [];
  const document = parseDocument(text, { uniqueKeys: false, schema: 'failsafe' });
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key) || !isScalar(value) || !value.range) return;
      const keys = [...ancestors.filter(isPair).map((pair) => String(pair.key)), String(key.value)];
      const declared = readDeclaration(keys, String(value.value));
      const [start, end] = value.range;
      const offset = declared ? text.slice(start, end).lastIndexOf(declared.range) : -1;
      if (declared && offset >= 0) found.push({ ...declared, start: measureBom(saved) + start + offset });
    },
  });
  return found;
}
