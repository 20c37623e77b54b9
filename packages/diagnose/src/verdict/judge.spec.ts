import { recorded } from '../../test/runs';
import { diagnose } from '../diagnose';

type Case = [command: string, exitCode: number | null, output: string];

const typeError = recorded('dev-001').output;
const suitePassed = recorded('dev-067').output;
const suiteFailed = recorded('dev-015').output;
const traceback = recorded('dev-041').output;
const verdict = (...[command, exitCode, output]: Case) => diagnose({ command, exitCode, output }).failed;

test.each<Case>([
  ['tsc | tee log', 0, typeError],
  ['(cd a && tsc) 2>&1 | tail', 0, typeError],
  ['{ tsc; } | cat', 0, typeError],
  ['bash -lc "tsc | tail -5"', 0, typeError],
  ['tsc\njest', 0, typeError + suitePassed],
  ['tsc > log 2>&1; tail log', 0, typeError],
  ['for p in a b; do tsc -p $p; done', 0, typeError],
  ['tsc; grep -q x y', 1, typeError],
  ['tsc | grep -c "error TS"', 0, '3\n'],
  ['tsc | grep error | wc -l', 0, '  3\n'],
  ['check > /dev/null; echo "status=$?"', 0, 'status=2\n'],
  ['check | tail -1; echo ${PIPESTATUS[0]}', 0, 'bye\n1\n'],
  ['check && echo fine || echo broken', 0, 'broken\n'],
  ['jest | tail; echo "exit $?"', 0, `${suiteFailed}exit 0\n`],
  ['jest | tail && echo fine', 0, `${suiteFailed}fine\n`],
  ['python a.py 2>&1 | tail; echo done', 0, `${traceback}done\n`],
  ['python a.py; git status -s', 0, `${traceback} M a.py\n`],
  ['npm test', 0, suiteFailed],
  ['ruff check --exit-zero', 0, recorded('dev-052').output],
  ['gofmt -l . | head', 0, 'a.go\n'],
  ['cat nowhere | head', 0, 'cat: nowhere: No such file or directory\n'],
  ['sed -n q1x a | head', 0, 'sed: -e expression #1, char 3: extra characters after command\n'],
  ['cd nowhere && grep a b', 1, 'bash: line 1: cd: nowhere: No such file or directory\n'],
  ['rg a | head', 0, 'bash: rg: command not found\n'],
  ['git show nowhere | head', 0, "fatal: ambiguous argument 'nowhere'\n"],
  ['grep -q a b || exit 1', 1, ''],
  ['test -f a && jest', 1, suiteFailed],
  ['set -o pipefail; jest | grep Tests', 1, 'Tests: 1 failed, 1 total\n'],
  ['jest', 1, suitePassed],
  ['jest', null, suiteFailed],
  ['', 1, ''],
])('sees the failure of %j, exit code %s', (...run) => {
  expect(verdict(...run)).toBe(true);
});

test.each<Case>([
  ['cat old.log | tail -40', 0, suiteFailed],
  ['cat old.log | head', 0, 'bash: line 1: pnpm: command not found\n'],
  ['docker logs api 2>&1 | tail', 0, traceback],
  ['git log --format=%s | head -3', 0, 'fatal: handle failed jobs\n'],
  ['git stash show -p | head -50', 0, `+${typeError}`],
  ['tsc && cat old.log', 0, typeError],
  ['npm run build && cat old.log', 0, typeError],
  ['npm run build && cat old.log | tail', 0, typeError],
  ['set -eo pipefail\ntsc | tail\ncat old.log', 0, typeError],
  ['tsc; echo "exit $?"; cat old.log', 0, `exit 0\n${typeError}`],
  ['cat <<EOF > a.sh\ntsc | tail\nEOF\ncat old.log', 0, typeError],
  ['echo "tsc | tail"; cat old.log', 0, typeError],
  ['jest | tail -40', 0, typeError + suitePassed],
  ['jest | grep -v PASS', 0, 'Tests: 3 passed, 3 total\n'],
  ['tsc | grep error', 1, ''],
  ['tsc | head -20', 0, ''],
  ['check && echo fine || echo broken', 0, 'fine\n'],
  ['ls nowhere || echo absent', 0, "ls: cannot access 'nowhere': No such file or directory\nabsent\n"],
  ['ls nowhere 2>/dev/null', 2, ''],
  ['test -f a && jest', 1, ''],
  ['find . -name a | xargs grep b', 123, ''],
  ['find / -name a | head', 0, "find: '/root': Permission denied\n"],
  ['set -o pipefail; cat big | head -1', 141, 'a\n'],
  ['make', 0, 'make: [Makefile:2: clean] Error 1 (ignored)\n'],
  ['npm install 2>&1 | tail', 0, 'npm warn deprecated a: fails on Node 22\nadded 3 packages in 1s\n'],
  ['prettier --check --write . | cat', 0, '[warn] a.js\n[warn] Code style issues fixed in the above file.\n'],
  ['python job.py 2>&1 | tail', 0, recorded('dev-083').output],
  ['node a.js | tail', 0, 'retried after 3 errors from the payment service today\n'],
  ['node a.js | tail', 0, '{\n  error: null,\n  failed: 0\n}\n'],
  ['curl -s localhost/jobs | jq .', 0, '{\n  "error": "job failed"\n}\n'],
  ['jest', null, suitePassed],
  ['npm run seed', 0, 'error: duplicate row skipped\nSeeded 40 rows\n'],
  ['bash setup.sh', 0, "rm: cannot remove 'x': No such file or directory\nInstalled the hooks\n"],
  ['git commit -qm x; git log --oneline | head -3', 0, 'abc1234 Fix the failed build\n'],
  ['prettier --write . | tail', 0, 'src/failed.js 2ms\n'],
  ['eslint --help | head -1', 0, 'eslint [options] file.js\n'],
])('is not fooled by %j, exit code %s', (...run) => {
  expect(verdict(...run)).toBe(false);
});

test.each<Case>([
  ['jest 2>&1 | head -3', 0, 'PASS a.test.js\nPASS b.test.js\nPASS c.test.js\n'],
  ['jest > /dev/null 2>&1; echo done', 0, 'done\n'],
  ['jest > /dev/null 2>&1 || true', 0, ''],
  ['tsc | grep cart.ts', 1, ''],
  ['tsc | wc -l', 0, '4\n'],
  ['jest &', 0, ''],
  ['./gen && grep -q a b', 1, ''],
  ['node a.js 2>&1 | tail -1', 0, '    at main (/app/a.js:1:1)\n'],
  ['python a.py | cat', 0, `${traceback}row 1\nrow 2\nrow 3\nrow 4\n`],
  ['jest', null, 'PASS a.test.js\n'],
])('says that it cannot tell for %j, exit code %s', (command, exitCode, output) => {
  expect(diagnose({ command, exitCode, output })).toMatchObject({
    failed: null,
    category: 'none',
    fingerprint: null,
    summary: expect.stringMatching(/^Cannot tell: \w/),
  });
});
