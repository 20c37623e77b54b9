// Reads a family's file into plain data, which the scripted agent gets as JSON. ../README.md has the format.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BLOCK_SEPARATOR, parseBlock } from './block.mjs';
import { isConsumer, repeatConsumers, shuffleFolders } from './layout.mjs';

const EXTENSION = '.txt';

export function listFamilies(folder) {
  const fileNames = readdirSync(folder).filter((fileName) => fileName.endsWith(EXTENSION));
  return fileNames.map((fileName) => basename(fileName, EXTENSION)).sort();
}

export function readFamily(name, { folder, copies, seed }) {
  const familyPath = join(folder, name + EXTENSION);
  const [headerText, ...sections] = readFileSync(familyPath, 'utf8').split(/^=== (?=\S+\n)/m);
  const header = parseHeader(headerText, familyPath);
  const sources = sections.map(parseSource);
  const arrangedSources = seed === 0 ? sources : shuffleFolders(sources, `${name} ${seed}`);
  const files = repeatConsumers(arrangedSources, copies).map(parseFile);
  return {
    name,
    header,
    isTrap: 'trap' in header,
    isDoubted: 'doubted' in header,
    library: files.filter((file) => !isConsumer(file)),
    consumers: files.filter(isConsumer),
  };
}

export function countSites(family) {
  return family.consumers.flatMap(({ blocks }) => blocks).filter(({ isSite }) => isSite).length;
}

function parseHeader(text, familyPath) {
  const header = {};
  for (const line of text.trim().split('\n')) {
    const match = /^(.*?): (.*)$/.exec(line);
    if (!match) throw new Error(`${familyPath}: "${line}" is not a header line such as "unit: file".`);
    const [, key, value] = match;
    header[key] = value;
  }
  if (!header.about) throw new Error(`${familyPath}: add a line such as "about: Rename a to b".`);
  return header;
}

function parseSource(section) {
  const [path, ...lines] = section.split('\n');
  return { path, text: lines.join('\n') };
}

function parseFile({ path, text }) {
  const paragraphs = text.replace(/^\n+|\n+$/g, '').split(BLOCK_SEPARATOR);
  return { path, blocks: paragraphs.map((paragraph, index) => parseBlock(path, index, paragraph)) };
}
