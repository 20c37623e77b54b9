import { diffLines } from 'diff';
import { loadTool } from './toolchain.mjs';

const LAYOUT_KEYS = ['loc', 'range', 'tokens', 'raw', 'parent'];

/**
 * The number of places where two files differ, leaving aside layout, quotes and needless brackets. Comments count.
 * A text that does not parse differs in infinitely many.
 */
export function countDifferences(text, wantedText, path) {
  const { parser } = loadTool('typescript-eslint');
  const serializeTree = (code) =>
    JSON.stringify(parser.parseForESLint(code, { filePath: path }).ast, dropLayout);
  try {
    if (serializeTree(text) === serializeTree(wantedText)) return 0;
  } catch {
    return Infinity;
  }
  const parts = diffLines(flatten(text), flatten(wantedText));
  const placeStarts = parts.filter((part, index) => isChanged(part) && !isChanged(parts[index - 1]));
  return Math.max(1, placeStarts.length);
}

function dropLayout(key, value) {
  if (LAYOUT_KEYS.includes(key)) return undefined;
  return typeof value === 'bigint' ? String(value) : value;
}

function flatten(text) {
  return text.replace(/[ \t()]/g, '').replaceAll('"', "'");
}

function isChanged(part) {
  return part?.added || part?.removed;
}
