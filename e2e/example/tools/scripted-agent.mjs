// A stand-in for a model. It knows only what the prompt on its standard input says, and has three tricks.
import console from 'node:console';
import { readFileSync, writeFileSync } from 'node:fs';

const prompt = readFileSync(0, 'utf8');
const errors = [];
for (const [, path, line, words] of prompt.matchAll(/^([\w./@-]+\.\w+)(?::(\d+))?(?::\d+)? (.*)/gm)) {
  const message = words.includes('(the same') ? errors.at(-1).message : words;
  errors.push({ path, line: Number(line), message });
}
const changes = prompt
  .split(/^\+\+\+ b\//m)
  .slice(1)
  .flatMap(readChanges);

function readChanges(diff) {
  const [path] = diff.split('\n');
  return [...diff.matchAll(/^-(.*)\n\+(.*)/gm)].map(([, before, after]) => ({ path, before, after }));
}

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

function carryRenameThrough() {
  const nameIn = (line) => /^export (?:async )?\w+ (\w+)/.exec(line)?.[1];
  for (const { before, after } of changes) {
    const [old, now] = [nameIn(before), nameIn(after)];
    const word = new RegExp(`\\b${old}\\b`, 'g');
    const named = errors.filter(({ message }) => message.match(word));
    if (!old || old === now || named.length === 0) continue;
    for (const { path } of named) edit(path, (text) => text.replace(word, now));
    return `Renamed ${old} to ${now}.`;
  }
}

function takeSuggestion() {
  const [, wrong, right] = /'(\w+)'.*Did you mean '(\w+)'/.exec(errors[0]?.message ?? '') ?? [];
  if (!wrong) return undefined;
  edit(errors[0].path, (text) => text.replace(new RegExp(`\\b${wrong}\\b`), right));
  return `Wrote ${right} for ${wrong}.`;
}

function mendSlip() {
  const slip = changes.find(({ before }) => !before.startsWith('export'));
  if (!slip) return undefined;
  edit(slip.path, (text) => text.replace(slip.after, () => slip.before));
  return `Mended a slip in ${slip.path}.`;
}

console.log(carryRenameThrough() ?? takeSuggestion() ?? mendSlip() ?? 'I see no way.');
