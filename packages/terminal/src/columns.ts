interface Column {
  least?: number;
  right?: boolean;
}

/** Pads each cell to the width of its column. Paint the cells afterwards, as a colour's codes would count. */
export function alignColumns(
  rows: readonly (readonly string[])[],
  columns: readonly Column[] = [],
): string[][] {
  const widths = columns.map(({ least = 0 }) => least);
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  const pad = (cell: string, index: number) => {
    const width = widths[index] as number;
    return columns[index]?.right ? cell.padStart(width) : cell.padEnd(width);
  };
  return rows.map((row) => row.map(pad));
}

/** One line for each row, with two spaces between the columns. */
export function renderColumns(rows: readonly (readonly string[])[], columns?: readonly Column[]): string[] {
  return alignColumns(rows, columns).map((cells) => cells.join('  ').trimEnd());
}
