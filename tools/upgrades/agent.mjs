// A scripted agent: it is always right, and mends only the first file that the prompt names and that needs it.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const [key, log] = process.argv.slice(2);
const prompt = readFileSync(0, 'utf8');
const [[path, text] = []] = Object.entries(JSON.parse(readFileSync(key, 'utf8')))
  .filter(([file, right]) => prompt.includes(file) && readFileSync(file, 'utf8') !== right)
  .sort(([a], [b]) => prompt.indexOf(a) - prompt.indexOf(b));
if (path) writeFileSync(path, text);
appendFileSync(log, `${JSON.stringify({ path, prompt })}\n`);
