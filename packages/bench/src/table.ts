import { plainText } from '#diagnose';
import { alignColumns } from '#terminal';

/** A table that reads well in a terminal, and is Markdown too. The first row is its head. */
export function renderTable(rows: string[][]): string {
  const [head = [], ...body] = rows.map((row) =>
    row.map((cell) => plainText(cell.replace(/\s+/g, ' ')).replaceAll('|', '\\|')),
  );
  const columns = head.map(() => ({ least: 3 }));
  const [titles = [], ...cells] = alignColumns(
    [head, ...body.map((row) => head.map((_, at) => row[at] ?? ''))],
    columns,
  );
  const rule = titles.map((title) => '-'.repeat(title.length));
  return [titles, rule, ...cells].map((row) => `| ${row.join(' | ')} |\n`).join('');
}
