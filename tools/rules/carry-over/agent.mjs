// A scripted agent that is always right. A call mends one file: the first that the prompt names and that still needs it.
// Paths are relative to the working folder, since knack may start an agent in a copy of the tree.
import { readFileSync, writeFileSync } from 'node:fs';
import { readCalls, recordCall } from '../calls.mjs';

const [familyPath, logPath] = process.argv.slice(2);
const { files } = JSON.parse(readFileSync(familyPath, 'utf8'));
const prompt = readFileSync(0, 'utf8');
const writtenPaths = new Set(readCalls(logPath).map(({ path }) => path));

const openFiles = files
  .filter(({ path, after }) => prompt.includes(path) && readFileSync(path, 'utf8') !== after)
  .sort((first, second) => prompt.indexOf(first.path) - prompt.indexOf(second.path));
const file = openFiles.find(({ path }) => !writtenPaths.has(path)) ?? openFiles[0];
if (file) {
  recordCall(logPath, { path: file.path, foundText: readFileSync(file.path, 'utf8') });
  writeFileSync(file.path, file.after);
} else {
  recordCall(logPath, {});
}
console.log('Done.');
