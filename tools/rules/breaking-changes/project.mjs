// Writes a family as a TypeScript project.
import { writeInto } from '../workspace.mjs';
import { BLOCK_SEPARATOR } from './block.mjs';

/** `base` is before the change, `broken` is just after it, and `key` is with every site mended. */
const STAGES = {
  base: { librarySide: 'before', consumerSide: 'before', optionLines: ['before'] },
  broken: { librarySide: 'key', consumerSide: 'before', optionLines: ['before', 'after'] },
  key: { librarySide: 'key', consumerSide: 'key', optionLines: ['before', 'after'] },
};

const COMPILER_OPTIONS = {
  strict: true,
  target: 'es2022',
  lib: ['es2022'],
  types: [],
  skipLibCheck: true,
  jsx: 'preserve',
  module: 'esnext',
  moduleResolution: 'bundler',
  paths: { '@acme/*': ['./src/lib/*'] },
};

const GLOBALS = `declare const console: { log(...parts: unknown[]): void; error(...parts: unknown[]): void };
declare function test(name: string, body: () => unknown): void;
declare function expect(value: unknown): { toBe(value: unknown): void; toEqual(value: unknown): void };
declare namespace JSX {
  interface Element {}
  interface ElementChildrenAttribute { children: unknown }
  interface IntrinsicElements { [tag: string]: Record<string, unknown> }
}
`;

export function writeProject({ header, library, consumers }, root, stage) {
  const { librarySide, consumerSide, optionLines } = STAGES[stage];
  const overrides = optionLines.filter((line) => line in header).map((line) => JSON.parse(header[line]));
  const compilerOptions = Object.assign({}, COMPILER_OPTIONS, ...overrides);
  writeInto(root, 'tsconfig.json', `${JSON.stringify({ compilerOptions, include: ['src'] }, null, 2)}\n`);
  writeInto(root, 'package.json', '{ "name": "acme", "private": true, "type": "module" }\n');
  writeInto(root, 'src/globals.d.ts', GLOBALS);
  for (const file of library) writeSource(root, file, librarySide);
  for (const file of consumers) writeSource(root, file, consumerSide);
}

function writeSource(root, { path, blocks }, side) {
  const paragraphs = blocks.map((block) => block[side]).filter(Boolean);
  const text = paragraphs.join(BLOCK_SEPARATOR);
  if (text.trim()) writeInto(root, path, `${text}\n`);
}
