// `npm start`: the main job, six ways, on a scratch copy of e2e/example.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copyExample, pack, quietly, repository, scratchEnv } from './scratch.mjs';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'nx-knack-demo-')));
const shop = join(scratch, 'shop');
const env = scratchEnv(scratch);

const heading = (text) => console.log(`\n=== ${text} ===\n`);
const diff = () => quietly(shop, env, 'git', 'diff');
const sourceOf = (project) => join(shop, 'packages', project, 'src/index.ts');
const latestRun = () => JSON.parse(npx('knack show --json', { quiet: true }).stdout);

function npx(command, { quiet = false } = {}) {
  if (!quiet) console.log(`$ ${command}`);
  const stdio = quiet ? 'pipe' : ['ignore', 'inherit', 'inherit'];
  return spawnSync(`npx --no-install ${command}`, { cwd: shop, env, shell: true, stdio, encoding: 'utf8' });
}

function confirm(holds, claim) {
  console.log(`\n${holds ? 'Checked' : 'NOT TRUE'}: ${claim}`);
  if (!holds) process.exit(1);
}

heading('Building nx-knack, and installing it in a copy of the example workspace');
quietly(repository, env, process.execPath, 'tools/build.mjs');
copyExample(shop, pack(scratch, env), env);

heading('1. You rename an export, and one command carries the change through, with no agent');
for (const file of [sourceOf('money'), sourceOf('money').replace(/ts$/, 'spec.ts')])
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('parseMoney', 'parsePrice'));
const rename = npx('knack heal');
confirm(
  rename.status === 0 && !latestRun().spent && diff().includes('parsePrice(price)'),
  'the checks of all three projects pass, and no agent was called.',
);
quietly(shop, env, 'git', 'checkout', '--quiet', '.');

heading('2. A slip in a library fails the tests of three projects, and needs an agent');
writeFileSync(sourceOf('money'), readFileSync(sourceOf('money'), 'utf8').replace('toFixed(2)', 'toFixed(1)'));
console.log('The agent here is a script, which knows only what the prompt tells it.\n');
const heal = npx('knack heal --agent=script');
confirm(
  heal.status === 0 && latestRun().spent.calls === 1 && diff() === '',
  'one call of the agent mended the slip where it was.',
);

heading('3. A codemod on three projects, kept because tsc, ESLint and Jest pass');
const first = npx('nx run-many -t agent-workflow');
const edits = diff();
npx('knack diff');
confirm(first.status === 0 && edits.includes('sku.slice(4, 7)'), 'the edits are in the tree.');

heading('4. Undone, and then replayed from the cache');
confirm(npx('knack rollback').status === 0 && diff() === '', 'the tree is as it was.');
const second = npx('nx run-many -t agent-workflow');
const { projects, tasks } = latestRun();
confirm(
  second.status === 0 &&
    diff() === edits &&
    tasks.length === 0 &&
    projects.every(({ cache }) => cache === 'hit'),
  'the same edits are in the tree, and no task ran.',
);

heading('5. A careless edit that breaks a test, on a tree with uncommitted work');
npx('knack rollback', { quiet: true });
appendFileSync(sourceOf('cart'), '// unfinished thought\n');
const uncommitted = diff();
const third = npx('nx run cart:agent-workflow-hasty');
confirm(
  third.status !== 0 && latestRun().status === 'rolled-back' && diff() === uncommitted,
  'the edit is gone, and the uncommitted work is still there.',
);

heading('6. A fix made once by hand, replayed in another project with no model');
appendFileSync(sourceOf('money'), '\nexport const tidy = (price: string) => price.strip();\n');
appendFileSync(
  sourceOf('checkout'),
  '\nexport function holder(card: { name: string }): string {\n  return card.name.strip().toUpperCase();\n}\n',
);
npx('nx run money:typecheck');
console.log('Someone changes strip() to trim() in packages/money, and tries again.\n');
writeFileSync(sourceOf('money'), readFileSync(sourceOf('money'), 'utf8').replace('strip()', 'trim()'));
npx('nx run money:typecheck');
npx('knack instincts list');
const healed = npx('nx run checkout:agent-workflow-heal');
confirm(
  healed.status === 0 &&
    !latestRun().spent &&
    readFileSync(sourceOf('checkout'), 'utf8').includes('card.name.trim()'),
  'the other project is mended, and no agent was called.',
);

console.log(`\nThe workspace is in ${shop}. Try "npx knack runs" there.`);
