// Whether a repair's cost follows its causes, and a `foreach`'s its items. The agent and the checks are scripts.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { defineBenchmark } from 'nx-knack/bench';
import { commitAll, repository, scratchEnv } from '../scratch.mjs';
import { check, inTurn, ratio } from './figures.mjs';

const REPORT = `process.on('exit', () => require('node:fs').writeFileSync('../usage', JSON.stringify(process.resourceUsage())));`;
const TYPES = `echo >> ../checks; grep -rnbo --include='*.ts' 'errors\\[' src | sed -E "s/^([^:]*):([0-9]*):.*/\\1(\\2,22): error TS2339: Property 'errors' does not exist on type 'Fault'./" | grep . && exit 2; exit 0`;
const AGENT = `sed -i 's/errors\\[/issues[/' "$(grep -o 'src/[^:]*\\.ts' | head -1)"`;

/** Runs a task with the real command, and gives what our own process used. */
function run(count, textOf, task) {
  const top = mkdtempSync(join(tmpdir(), 'knack-many-'));
  const root = join(top, 'tree');
  const env = { ...scratchEnv(top), XDG_DATA_HOME: top };
  const files = {
    ...Object.fromEntries(
      Array.from({ length: count }, (_, at) => [`src/p${Math.floor(at / 20)}/f${at}.ts`, textOf(at)]),
    ),
    '.knack/config.json': JSON.stringify({
      defaultAgent: 'a',
      agents: { a: { type: 'command', command: ['sh', '-c', AGENT] } },
    }),
    '../flow.json': JSON.stringify({ tasks: [{ id: 'task', ...task }] }),
    '../report.cjs': REPORT,
    '../types.sh': TYPES,
    '../checks': '',
  };
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    commitAll(root, env);
    const args = [
      '-r',
      '../report.cjs',
      join(repository, 'dist/packages/cli/src/main.js'),
      'run',
      '../flow.json',
    ];
    execFileSync('node', args, { cwd: root, env, stdio: 'ignore' });
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(join(top, 'usage'), 'utf8'));
    const checks = readFileSync(join(top, 'checks'), 'utf8').length;
    return { overriddenDuration: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024, checks };
  } finally {
    rmSync(top, { recursive: true });
  }
}

const withSites = (at) =>
  `import { fault } from '../fault';\n\n${[0, 1, 2, 3, 4].map((n) => `export const a${n} = fx.errors[${at}];\n\nexport function f${n}(list: number[]) {\n  return list.map((one) => one * ${n});\n}\n`).join('\n')}`;
const repair = (count) => () => run(count, withSites, { fix: { run: 'sh ../types.sh' }, patience: 2 });

export const sites = defineBenchmark({
  ...inTurn(1, 0),
  cases: {
    small: () => {
      const used = repair(100)();
      check(used.checks === 3, 'three runs of the checks for 500 sites');
      return used;
    },
    large: () => {
      const used = repair(1000)();
      check(used.checks === 3, 'three runs of the checks for 5,000 sites');
      check(used.megabytes <= 500, `at most 500 MB, and not ${used.megabytes}`);
      return used;
    },
  },
  figures: (ms) => [
    ratio('CPU time for a site, with 5,000 against 500', ms.large / ms.small / 10, { atMost: 1 }),
  ],
});

/** The tree has 20 files in each folder, and the items are the files that `files` matches. */
const each = (count, files, more) => () =>
  run(count, () => '', { run: 'echo done >> ${{ item }}', foreach: { files, ...more } });
const ALL = 'src/**/*.ts';
const OWN = { writes: '${{ item }}' };

export const items = defineBenchmark({
  ...inTurn(1, 0),
  cases: {
    few: each(200, ALL, OWN),
    many: each(2000, ALL, OWN),
    fewAlone: each(200, ALL),
    someAlone: each(2000, 'src/p?/*.ts'),
    manyAlone: each(2000, ALL),
  },
  figures: (ms) => [
    ratio('CPU time for an item, with 2,000 files against 200', ms.many / ms.few / 10, { atMost: 1.5 }),
    ratio('With no "writes", 2,000 items against 200 of one tree', ms.manyAlone / ms.someAlone / 10, {
      atMost: 1.5,
    }),
    ratio('With no "writes", where the tree grows tenfold too', ms.manyAlone / ms.fewAlone / 10),
  ],
});
