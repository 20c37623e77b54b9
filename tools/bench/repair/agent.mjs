// `agent.mjs <mends.json> <counter>`: mends the places that its prompt lists, and no others.
// A place starts a line of the prompt, as `path:line` from the workspace's root. A mend is `[broken, mended]`.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

const PLACE = /^([\w./-]+\.ts):(\d+)/gm;

const [mendsFile, counter] = process.argv.slice(2);
const mends = JSON.parse(readFileSync(mendsFile, 'utf8'));
const prompt = await text(process.stdin);

appendFileSync(counter, '\n');
for (const [, path, lineNumber] of prompt.matchAll(PLACE)) mendLine(findFile(path), lineNumber - 1);

function mendLine(file, index) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const mend = mends.find(([broken]) => lines[index].includes(broken));
  if (!mend) return;
  const [broken, mended] = mend;
  writeFileSync(file, lines.with(index, lines[index].replace(broken, mended)).join('\n'));
}

/** The agent may be started in a project's folder, and in a copy of the tree. */
function findFile(path, folder = process.cwd()) {
  if (existsSync(join(folder, path))) return join(folder, path);
  if (dirname(folder) === folder) throw new Error(`${path} is in no folder from ${process.cwd()} upwards.`);
  return findFile(path, dirname(folder));
}
