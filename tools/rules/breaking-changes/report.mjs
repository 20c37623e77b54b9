// Prints results, which are `{ family, row, wrongBlocks }`.
const COUNTS = ['sites', 'free', 'rules', 'agent', 'WRONG', 'left', 'calls', 'checks', 'bytes'];
const NAME_WIDTH = 28;
const CELL_WIDTH = 7;

export function printHeading() {
  printLine('family (* is a trap)', [...COUNTS, 'green'], 'drafts wrong');
}

export function printResult({ family, row }) {
  const label = family.isTrap ? `${family.name}*` : family.name;
  printRow(label, row, row.green ? 'yes' : 'NO');
}

export function printSummary(results, { show }) {
  const plainResults = results.filter(({ family }) => !family.isTrap);
  const trapResults = results.filter(({ family }) => family.isTrap);
  const totals = { plain: addRows(plainResults), traps: addRows(trapResults), all: addRows(results) };
  for (const [group, total] of Object.entries(totals))
    printRow(group, total, `${total.green}/${total.families}`);

  const share = measureShare(plainResults);
  const mostCalls = Math.max(...results.map(({ row }) => row.calls));
  console.log(`\nPlain sites that the agent did not write: ${describeShare(share)}`);
  console.log(`Most calls for one family: ${mostCalls}`);
  if (show) results.forEach(printWrongBlocks);
  console.log(JSON.stringify({ ...totals, share, mostCalls }));
}

function addRows(results) {
  const total = { families: results.length };
  for (const column of [...COUNTS, 'green', 'draftsWrong']) {
    total[column] = results.reduce((sum, { row }) => sum + row[column], 0);
  }
  return total;
}

/** `notRight` keeps a repair that mends nothing from passing for one that needs no agent. */
function measureShare(plainResults) {
  const { sites, free, rules, agent } = addRows(plainResults.filter(({ family }) => !family.isDoubted));
  const notWritten = sites - agent;
  const leftAside = plainResults.filter(({ family }) => family.isDoubted).map(({ family }) => family.name);
  return { sites, notWritten, notRight: notWritten - free - rules, leftAside };
}

function describeShare({ sites, notWritten, notRight, leftAside }) {
  const aside = leftAside.length > 0 ? ` (leaving aside ${leftAside.join(', ')})` : '';
  if (sites === 0) return `none measured${aside}`;
  const percent = Math.round((100 * notWritten) / sites);
  return `${notWritten} of ${sites} (${percent}%), of which ${notRight} wrong or left${aside}`;
}

function printWrongBlocks({ family, wrongBlocks }) {
  for (const { id, before, text, key } of wrongBlocks) {
    console.log(`\n${family.name} ${id}\n--- was\n${before}\n--- kept\n${text}\n--- right\n${key}`);
  }
}

function printRow(label, row, green) {
  printLine(label, [...COUNTS.map((column) => row[column]), green], row.draftsWrong);
}

function printLine(label, cells, draftsWrong) {
  const paddedCells = cells.map((cell) => String(cell).padStart(CELL_WIDTH));
  console.log(label.padEnd(NAME_WIDTH) + paddedCells.join('') + String(draftsWrong).padStart(2 * CELL_WIDTH));
}
