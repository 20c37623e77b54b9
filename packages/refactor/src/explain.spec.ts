import { openWorkspace } from '../../../tools/testing/refactoring';
import { Explainer } from './explain';

const FILES = {
  'lib/index.ts': `export interface Order { id: «number¦string»; «¦currency: string» }
    export «¦async »function load() { return { name: '' }; }
    «export const gone = [1];¦»`,
  'lib/other.ts': 'export const label = «1¦2»;',
  'app/use.ts': [
    "import { gone, load, type Order } from '@acme/lib';",
    'const order: Order = { id: 1 };',
    'const user = load();',
    'user.name;',
    'export const label = [].length.trim();',
  ].join('\n'),
};

test.each([
  [1, `Module '"@acme/lib"' has no exported member 'gone'.`, '`gone` was removed'],
  [
    2,
    "Property 'currency' is missing in type '{ id: string; }' but required in type 'Order'.",
    '`Order.currency` was added',
  ],
  [2, "Type 'number' is not assignable to type 'string'.", '`Order.id` has changed'],
  [4, "Property 'name' does not exist on type 'Promise<{ name: string; }>'.", '`load` became async'],
  [5, "Property 'trim' does not exist on type 'number'.", undefined],
])('the error on line %i, %s', async (line, message, title) => {
  const { workspace, compare } = openWorkspace(FILES);
  const explainer = new Explainer(await compare(), [], workspace);
  expect(explainer.explain({ path: 'app/use.ts', line, message, isOfTypes: true })?.title).toBe(title);
});

test.each([
  ['TypeError: (0 , lib.gone) is not a function', '`gone` was removed'],
  ["SyntaxError: The requested module 'lib' does not provide an export named 'gone'", '`gone` was removed'],
  ["AssertionError: expected 'gone' to be 'here'", undefined],
])('the failure of a test, %s', async (message, title) => {
  const { workspace, compare } = openWorkspace(FILES);
  const explainer = new Explainer(await compare(), [], workspace);
  expect(explainer.explain({ path: 'app/use.ts', line: 3, message, isOfTypes: false })?.title).toBe(title);
});
