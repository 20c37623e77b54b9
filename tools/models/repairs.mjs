// Gives a real model three small repairs of many files, with rules and without.
// Usage: node tools/models/repairs.mjs '<the settings of an agent, as JSON>' [time for each repair]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitAll, repository, scratchEnv } from '../scratch.mjs';

const [settings, time = '5m'] = process.argv.slice(2);
const NAMES = ['cart', 'stock', 'till', 'order', 'price', 'label', 'route', 'shelf'];
const REPAIRS = {
  'a renamed property': {
    library: 'export interface Item {\n  title: string;\n}\n',
    user: (name) =>
      `import type { Item } from './lib';\nexport const show = (${name}: Item) => ${name}.name.trim();\n`,
  },
  'a function that has moved': {
    library: 'export const text = { trim: (value: string) => value.trim() };\nexport const kit = { text };\n',
    user: (name) =>
      `import { kit } from './lib';\nexport const clean = (${name}: string) => kit.trim(${name});\n`,
  },
  'an argument that became an object': {
    library: 'export function open(options: { path: string }) {\n  return options.path;\n}\n',
    user: (name) => `import { open } from './lib';\nexport const ${name} = open('${name}.txt');\n`,
  },
};

for (const [repair, { library, user }] of Object.entries(REPAIRS)) {
  for (const hasRules of [true, false]) {
    const top = mkdtempSync(join(tmpdir(), 'knack-repair-'));
    const env = { ...scratchEnv(top), XDG_DATA_HOME: top };
    const root = join(top, 'tree');
    const check = `node ${join(repository, 'node_modules/typescript/bin/tsc')} --pretty false`;
    const files = {
      ...Object.fromEntries(NAMES.map((name) => [`${name}.ts`, user(name)])),
      'lib.ts': library,
      'tsconfig.json':
        '{ "compilerOptions": { "strict": true, "noEmit": true, "lib": ["es5"], "types": [] } }\n',
      '.knack/config.json': `{ "defaultAgent": "model", "agents": { "model": ${settings} } }`,
      '../flow.json': JSON.stringify({
        writes: NAMES.map((name) => `${name}.ts`),
        tasks: [
          { id: 'repair', fix: { run: check }, patience: 2, prompt: 'lib.ts is right. Mend its users.' },
        ],
        budget: { time },
      }),
    };
    mkdirSync(join(root, '.knack'), { recursive: true });
    for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
    commitAll(root, env);

    const preload = hasRules ? [] : ['--require', join(repository, 'tools/models/without-rules.cjs')];
    const args = [
      ...preload,
      join(repository, 'dist/packages/cli/src/main.js'),
      'run',
      '../flow.json',
      '--json',
    ];
    const { stdout } = spawnSync('node', args, {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const { status, projects, tasks } = JSON.parse(stdout);
    const { calls, turns, known } = projects[0].spent;
    const left = tasks[0].outputs.left?.length ?? 0;
    console.log(
      JSON.stringify({
        repair,
        hasRules,
        solved: status === 'succeeded',
        left,
        calls,
        turns,
        tokens: known.tokens,
      }),
    );
    if (!process.env.KEEP) rmSync(top, { recursive: true });
  }
}
