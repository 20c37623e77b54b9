// An ESLint rule: within a package, neither files nor folders may import each other in a circle. Types do not count.
const { buildSync } = require('esbuild');
const { dirname, join, relative, resolve } = require('node:path');
const { readdirSync } = require('node:fs');

/** A package's entry points gather names from everywhere, and nothing in the package imports them. */
const ENTRY_POINT = /^(index|public)\.ts$/;

const graphs = new Map();

/** By file, from the source folder: what it imports from its own package once the types are gone. */
function readImports(source) {
  const files = readdirSync(source, { recursive: true }).filter((file) => /(?<!\.spec)\.ts$/.test(file));
  const { metafile } = buildSync({
    absWorkingDir: source,
    entryPoints: files.map((file) => join(source, file)),
    outdir: 'unused',
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    external: ['#*'],
    tsconfigRaw: {},
    logLevel: 'silent',
  });
  const entries = Object.entries(metafile.inputs).filter(([file]) => !ENTRY_POINT.test(file));
  return new Map(entries.map(([file, { imports }]) => [file, imports.filter(({ external }) => !external)]));
}

/** The shortest way from one node to another, where `nodeOf` gives the node of a file. */
function findWay(graph, nodeOf, from, to) {
  const ways = new Map([[from, [from]]]);
  for (const [node, way] of ways) {
    if (node === to) return way;
    const imports = [...graph].filter(([file]) => nodeOf(file) === node).flatMap(([, all]) => all);
    for (const next of imports.map(({ path }) => nodeOf(path)))
      if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return undefined;
}

function describeCycle(graph, file, target) {
  const files = findWay(graph, (path) => path, target, file);
  if (files) return `These files import each other: ${[file, ...files].join(' > ')}`;
  if (dirname(file) === dirname(target)) return undefined;
  const folders = findWay(graph, dirname, dirname(target), dirname(file));
  return folders && `These folders import each other: ${[dirname(file), ...folders].join(' > ')}`;
}

module.exports = {
  meta: { type: 'problem', schema: [{ type: 'string' }] },
  create(context) {
    const source = resolve(context.options[0]);
    if (!graphs.has(source)) graphs.set(source, readImports(source));
    const graph = graphs.get(source);
    const file = relative(source, context.filename).replaceAll('\\', '/');
    const imports = graph.get(file) ?? [];
    return {
      ':matches(ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression, CallExpression) > Literal'(
        node,
      ) {
        const target = imports.find(({ original }) => original === node.value);
        const message = target && describeCycle(graph, file, target.path);
        if (message) context.report({ node, message });
      },
    };
  },
};
