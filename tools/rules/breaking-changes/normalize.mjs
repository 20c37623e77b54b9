const TOKEN = /\/\/[^\n]*|\/\*.*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[\p{L}\p{N}_$]+|\S/gsu;
const IMPORT = /(import|export)\s+(type\s+)?([^;'"]*?)\s*from\s*['"]([^'"]+)['"];?/g;
const TRAILING_COMMA = / ,(?= [)\]}])/g;
const LONGHAND_PROPERTY = /(?<=[{,] )([\p{L}\p{N}_$]+) : \1(?= [,}])/gu;

/** Equal for texts that differ only in layout, quotes, semicolons, trailing commas, `a: a`, and the order or grouping of imports. */
export function normalize(text) {
  const bindings = [...text.matchAll(IMPORT)].flatMap(listBindings).sort();
  const tokens = Array.from(text.replace(IMPORT, '').matchAll(TOKEN), ([token]) => normalizeToken(token));
  const spacedCode = tokens.filter((token) => token !== ';').join(' ');
  const code = spacedCode.replace(TRAILING_COMMA, '').replace(LONGHAND_PROPERTY, '$1');
  return JSON.stringify([bindings, code]);
}

function listBindings([, verb, typeKeyword, clause, specifier]) {
  const [outsideBraces, ...insideBraces] = clause.replaceAll('}', '').split('{');
  const kind = typeKeyword ? 'type ' : '';
  return [
    ...splitNames(outsideBraces).map((name) => `${verb} ${specifier} whole ${kind}${name}`),
    ...splitNames(insideBraces.join('{')).map((name) => `${verb} ${specifier} ${kind}${name}`),
  ];
}

function splitNames(list) {
  const names = list.split(',').map((name) => name.trim().replace(/\s+/g, ' '));
  return names.filter(Boolean);
}

function normalizeToken(token) {
  if (token.startsWith('"') && token.length > 1) return `'${token.slice(1, -1)}'`;
  if (/^\d/.test(token)) return token.replaceAll('_', '');
  return token;
}
