// On generated programs, a rule either makes the change that its examples meant, or abstains.
import fc from 'fast-check';
import { apply, learn } from '../../../tools/testing/rules';
import { toMeaning } from './words';

const PURE = [
  'a',
  'b.c',
  'rows[0]',
  "'text'",
  '7',
  'a + 1',
  'a ? b : c',
  '[a, b]',
  '{ a }',
  '() => a',
  '`x${a}`',
];
const IMPURE = ['next()', 'rows.pop()', 'rows[at++]', 'new Date()'];
const PLACES = [
  (code) => `use(${code});`,
  (code) => `const value = ${code};`,
  (code) => `if (ready) { return ${code}; }`,
  (code) => `const value = 2 * ${code};`,
  (code) => `const value = ${code}.length;`,
  (code) => `const value = !${code} && other;`,
  (code) => `const value = { key: ${code}, more: 1 };`,
  (code) => `rows.map((row) => ${code});`,
];
const PARAMETERS = ['', 'a, b', 'wrap', '{ wrap }', 'item'];

/** `write` is the change as a careful person makes it. It gives nothing where no like edit is right. */
const CHANGES = {
  'a member is renamed': { old: (x, y) => `api.§get(${x}, ${y})`, write: (x, y) => `api.fetch(${x}, ${y})` },
  'arguments are gathered': {
    old: (x, y) => `§get(${x}, ${y})`,
    write: (x, y) => `get({ path: ${x}, body: ${y} })`,
  },
  'arguments change places': {
    old: (x, y) => `§get(${x}, ${y})`,
    write: (x, y) => (IMPURE.includes(x) && IMPURE.includes(y) ? undefined : `between(${y}, ${x})`),
  },
  'a call becomes an operator': {
    old: (x, y) => `§orElse(${x}, ${y})`,
    write: (x, y) => `((${x}) ?? (${y}))`,
  },
  'a value is used twice': {
    old: (x) => `§square(${x})`,
    write: (x) => (IMPURE.includes(x) ? undefined : `((${x}) * (${x}))`),
  },
  'a helper is imported': {
    old: (x, y) => `get(§${x}, ${y})`,
    write: (x, y, { parameters }) => (parameters.includes('wrap') ? undefined : `get(wrap(${x}), ${y})`),
    imports: "import { wrap } from 'kit';\n",
  },
  'a callback is added': {
    old: (x) => `rows.§has(${x})`,
    write: (x) => (x === 'item' ? undefined : `rows.some((item) => item === (${x}))`),
  },
  'each site gets a key of its own': {
    old: (x) => `§cached(${x})`,
    write: (x, y, { id }) => `cached('key${id}', ${x})`,
  },
};

const value = fc.constantFrom(...PURE, ...IMPURE, 'item');
const program = fc.record({
  x: value,
  y: value,
  place: fc.nat(PLACES.length - 1),
  parameters: fc.constantFrom(...PARAMETERS),
});

/** Brackets decide the meaning here, so the trees are compared as TypeScript prints them. */
function printTree(code) {
  const ts = jest.requireActual('typescript');
  const print = (node) => {
    if (ts.isParenthesizedExpression(node)) return print(node.expression);
    const children = [];
    ts.forEachChild(node, (child) => void children.push(print(child)));
    return `${node.kind}${node.operator ?? ''}(${children.length > 0 ? children.join() : (node.text ?? '')})`;
  };
  return print(ts.createSourceFile('a.ts', code, ts.ScriptTarget.Latest));
}

test.each(Object.entries(CHANGES))('%s', (name, { old, write, imports = '' }) => {
  const render = (site, id) => {
    const { x, y, place, parameters } = site;
    const toFile = (code) => `function f(${parameters}) {\n  ${PLACES[place](code)}\n}\n`;
    const written = write(x, y, { ...site, id });
    return { before: toFile(old(x, y)), after: written && imports + toFile(written) };
  };
  let edited = 0;
  const holds = fc.property(
    fc.array(program, { minLength: 1, maxLength: 4 }),
    fc.array(program, { minLength: 3, maxLength: 3 }),
    (taught, targets) => {
      // Two arguments that are alike do not show which went where.
      const examples = taught
        .filter(({ x, y }) => x !== y)
        .map(render)
        .filter(({ after }) => after);
      const rules = learn(examples.map(({ before, after }) => [before, after]));
      for (const { before, after } of targets.map((site, id) => render(site, `-${id}`))) {
        const result = apply(rules, before);
        if (result === before.replace('§', '')) continue;
        edited++;
        expect(toMeaning(result)).toBe(after && toMeaning(after));
        expect(printTree(result)).toBe(printTree(after));
      }
    },
  );
  fc.assert(holds, { seed: Number(process.env.SEED ?? 27), numRuns: Number(process.env.RUNS ?? 30) });
  expect(edited > 0).toBe(!name.includes('of its own'));
});
