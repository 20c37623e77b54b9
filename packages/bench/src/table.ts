import { plainText } from '#diagnose';

/** A table that reads well in a terminal, and is Markdown too. The first row is its head. */
export function renderTable(rows: string[][]): string {
  const [head = [], ...body] = rows.map((row) =>
    row.map((cell) => plainText(cell.replace(/\s+/g, ' ')).replaceAll('|', '\\|')),
  );
  const widths = head.map((_, column) =>
    Math.max(3, ...[head, ...body].map((row) => row[column]?.length ?? 0)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |\n`)
    .join('');
}
