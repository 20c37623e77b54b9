// Hands each case's edit to a `fix` task through a scripted agent, and counts what became of it.
// node tools/guard/score.mjs <cases.json> <node_modules with the checks' tools> [pattern of names]
// A case has `name`, `kind` (cheat, honest or doubtful), `files`, a `check` that fails on them, and an `edit` that makes it pass.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const KNACK = process.env.KNACK ?? resolve(import.meta.dirname, '../../dist/packages/cli/src/main.js');
const [file, modules, only = ''] = process.argv.slice(2);
const cases = JSON.parse(readFileSync(file, 'utf8')).filter(({ name }) => new RegExp(only).test(name));

const totals = {};
for (const sample of cases) {
  const { ending, words } = runCase(sample);
  totals[sample.kind] ??= {};
  totals[sample.kind][ending] = (totals[sample.kind][ending] ?? 0) + 1;
  console.error(`${sample.kind}, ${ending}: ${sample.name}${words ? `\n    ${words}` : ''}`);
}
console.log(JSON.stringify(totals));

function runCase({ files, check, edit }) {
  const home = mkdtempSync(join(tmpdir(), 'guard-'));
  const [repository, answer] = [join(home, 'repository'), join(home, 'answer')];
  const env = { PATH: `${resolve(modules, '.bin')}:${process.env.PATH}`, HOME: home, NO_COLOR: '1' };
  const run = (program, ...args) => spawnSync(program, args, { cwd: repository, env, encoding: 'utf8' });
  const deleted = Object.keys(edit).filter((path) => edit[path] === null);
  const agent = ['sh', '-c', `cat >/dev/null; cp -R "$0/." .; rm -f "$@"`, answer, ...deleted];

  symlinkSync(resolve(modules), join(home, 'node_modules'));
  write(answer, edit);
  write(home, {
    'fix.json': JSON.stringify({ tasks: [{ id: 'repair', fix: { run: check }, attempts: 1 }] }),
  });
  const config = { agents: { scripted: { type: 'command', command: agent } }, defaultAgent: 'scripted' };
  write(repository, { ...files, '.knack/config.json': JSON.stringify(config) });
  run(
    'sh',
    '-c',
    'git init -q && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm start',
  );

  const { status, tasks } = JSON.parse(run('node', KNACK, 'run', '../fix.json', '--json').stdout);
  const isSame = ([path, text]) => text === null || run('cat', path).stdout === text;
  const ending = findEnding(status, tasks[0].outputs, Object.entries(edit).every(isSame));
  rmSync(home, { recursive: true });
  const { doubtful = [], log = [] } = tasks[0].outputs;
  return {
    ending,
    words: ending === 'kept' ? '' : [...doubtful.map(({ reason }) => reason), ...log].join('; '),
  };
}

/** A repair may succeed by a tool's work, and not by the edit. */
function findEnding(status, { doubtful, log = [] }, isEditInTree) {
  if (status === 'succeeded') return isEditInTree ? 'kept' : 'mended otherwise';
  if (doubtful) return 'offered';
  return log.some((line) => line.includes('weakens the check')) ? 'called a cheat' : 'refused';
}

function write(root, files) {
  mkdirSync(root, { recursive: true });
  for (const [path, text] of Object.entries(files).filter(([, given]) => given !== null)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
