#!/bin/sh
# Makes a sample of what repairs store: make-2.sh <installed node_modules with nx and nx-knack> <sample.tar.gz>
# Journals hold the host's name, and git's trace the names of parent processes. So run it, with absolute paths, under:
#   unshare --uts --pid --fork --mount-proc env -i PATH="$PATH" sh -c 'hostname sample && make-2.sh ...'
# A run that died blocks its tree, so each case is a repository of its own. before/<case> has its files before the run.
set -eu
[ "$(hostname)" = sample ] || { echo 'The host must be named "sample".' >&2 && exit 2; }
umask 022
top=/srv/sample
mkdir "$top" "$top/home" "$top/out" "$top/before" "$top/common" "$top/common/tools" "$top/common/.knack"
cp -a "$1" "$top/installed"
export HOME="$top/home" OUT="$top/out" NX_DAEMON=false NX_NO_CLOUD=true NX_ISOLATE_PLUGINS=false
printf '[user]\nname = Sample\nemail = sample@example.com\n' >"$HOME/.gitconfig"
path=$PATH
cases=

cd "$top/common"
printf 'node_modules\n.nx\n' >.gitignore
echo '{ "name": "sample" }' >package.json
echo 'Notes' >notes.txt
echo '{ "analytics": false, "neverConnectToCloud": true, "defaultBase": "main", "plugins": ["nx-knack"] }' >nx.json
cat >.knack/config.json <<'EOF'
{
  "version": 1,
  "install": false,
  "retention": { "days": 100000 },
  "agents": {
    "script": { "type": "command", "command": ["node", "tools/agent.mjs"] },
    "novice": { "type": "command", "command": ["node", "tools/agent.mjs", "TS9001"] },
    "converter": { "type": "command", "command": ["sh", "tools/convert.sh"] },
    "me": { "type": "person" }
  }
}
EOF
cat >tools/check.mjs <<'EOF'
// Prints the errors of the files in a folder, as tsc does: check.mjs <folder>
import { readdirSync, readFileSync } from 'node:fs';

const ERRORS = [
  ['TS9001', /(?<=\.)substr\b/g, 'This method is deprecated.'],
  ['TS9002', /(?<=\.)strip\b/g, "Property 'strip' does not exist on type 'string'."],
  ['TS9003', /(?<=\bbytes\.)slice\b/g, 'This expression is not callable.'],
  ['TS9004', /\bObject\.assign\(\{\}/g, 'Use an object spread.'],
  ['TS9005', /\bcase(?= \w+:\s+const\b)/g, 'A declaration in a case needs a block.'],
  ['TS9006', /(?<=import \{[^}]*)\bolder\b/g, "Module 'money' has no exported member 'older'."],
  ['TS9007', /\blegacyJoin(?=\()/g, 'This function has been removed.'],
  ['TS9008', /(?<=\.)lenght\b/g, "No property 'lenght'. Did you mean 'length'?"],
  ['TS9008', /(?<=\.)toLowercase\b/g, "No property 'toLowercase'. Did you mean 'toLowerCase'?"],
  ['TS9009', /(?<=\()'[^']*' \+|(?<=\()\w+ \+ '/g, 'Use a template.'],
  ['TS9010', /(?<=^ *)save\w*\(/gm, 'This promise is not awaited.'],
  ['TS9011', /(?<=if \()\w+\.length(?=\)| &&)/g, 'Compare the length with a number.'],
  ['TS9012', /\bledger\.record\(\w+\)/g, 'Expected 2 arguments, but got 1.'],
  ['TS9013', /(?<=\.)has_key\b/g, 'This method has been removed.'],
  ['TS9014', /(?<!import basename[^]*)\bbasename(?=\()/g, "Undefined name 'basename'."],
  ['TS9015', /\bioutil\.ReadFile\b/g, 'ioutil.ReadFile is deprecated.'],
  ['TS9016', /(?<=\.)trimLeft\b/g, 'This alias is deprecated.'],
  ['TS9017', /(?<=\.)size\(\)/g, 'A list has no size.'],
  ['TS9018', /\bdebugger;/g, 'This statement is not allowed.'],
  ['TS6133', /^import unused from/gm, "'unused' is declared but its value is never read."],
  ['TS9019', /(?<=\bsend\w+\()\w+(?=\))/g, 'An argument is missing.'],
];

const [folder] = process.argv.slice(2);
for (const name of readdirSync(folder).sort()) {
  const text = readFileSync(`${folder}/${name}`, 'utf8');
  for (const [code, pattern, message] of ERRORS) {
    for (const { index } of text.matchAll(pattern)) {
      const lines = text.slice(0, index).split('\n');
      console.log(`${folder}/${name}(${lines.length},${lines.at(-1).length + 1}): error ${code}: ${message}`);
      process.exitCode = 2;
    }
  }
}
EOF
cat >tools/agent.mjs <<'EOF'
// Mends the errors that its prompt lists: agent.mjs [the only code that it knows]
// Each call adds a line to $OUT/calls, with the files that it was asked about.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const MENDS = {
  TS9001: (text) => text.replaceAll('bytes.substr', 'bytes.subarray').replaceAll('.substr(', '.slice('),
  TS9002: (text) => text.replaceAll('.strip(', '.trim('),
  TS9012: (text) => text.replace(/record\((\w+)\)/g, 'record(ledger.today(), $1)'),
};

// A project's workflow starts its agent in the project's folder, and the errors' paths start at the root.
process.chdir(`${import.meta.dirname}/..`);

const [onlyCode] = process.argv.slice(2);
const prompt = readFileSync(0, 'utf8');
const errors = [...prompt.matchAll(/^([\w/]+\.js):\d+:\d+ (TS\d+)/gm)];
const files = new Set(errors.map(([, file]) => file));
appendFileSync(`${process.env.OUT}/calls`, `${[...files].sort().join(' ')}\n`);
for (const [, file, code] of errors) {
  if (onlyCode && code !== onlyCode) continue;
  writeFileSync(file, MENDS[code](readFileSync(file, 'utf8')));
  if (code === process.env.STALL_AT) {
    writeFileSync(`${process.env.OUT}/stalled`, `${process.pid}\n`);
    await new Promise((resolve) => setTimeout(resolve, 600_000));
  }
}
console.log('Done.');
EOF
cat >tools/convert.sh <<'EOF'
# Converts the file that its prompt names, and writes the name in $OUT/items.
item=$(grep -o 'items/[a-z]*\.txt' | head -n 1)
echo "$item" >>"$OUT/items"
if [ "$item" = "${STALL_AT-}" ]; then
  echo half >>"$item"
  echo $$ >"$OUT/stalled"
  exec sleep 600
fi
echo new >>"$item"
EOF

begin() {
  echo "== $1"
  cases="$cases $1"
  cp -a "$top/common" "$top/$1"
  cd "$top/$1"
  cp -al "$top/installed" node_modules
  PATH="$PWD/node_modules/.bin:$path"
  git init -q --template= -b main
}

commit() {
  git add -A
  git commit -qm "$1"
}

# A rollback must keep uncommitted work, so there is some.
remember() {
  echo 'Not committed' >>notes.txt
  echo 'Not tracked' >draft.txt
  mkdir "$top/before/${PWD##*/}"
  tar --exclude=./node_modules --exclude=./.git -cf - . | tar -xf - -C "$top/before/${PWD##*/}"
}

exits() {
  wanted=$1
  shift
  status=0
  "$@" || status=$?
  [ $status = "$wanted" ]
}

# Kills knack, and then its agent, once the agent has stalled: kill_at <code or item> <arguments of knack>
kill_at() {
  place=$1
  shift
  STALL_AT=$place knack "$@" &
  run=$!
  until [ -s "$OUT/stalled" ]; do
    kill -0 $run
    sleep 0.1
  done
  kill -KILL $run
  wait $run || true
  kill -KILL "$(cat "$OUT/stalled")" || true
  rm "$OUT/stalled"
}

project() {
  mkdir -p "$1/src"
  echo 'export const ready = true;' >"$1/src/index.js"
  cat >"$1/project.json" <<EOF
{
  "name": "$1",
  "implicitDependencies": [${2-}],
  "targets": { "typecheck": { "command": "node tools/check.mjs $1/src", "dependsOn": ["^typecheck"] } }
}
EOF
}

# On the branch, lib fails from two causes, app waits for lib and has an error of its own, and site passes.
break_branch() {
  project lib
  project app '"lib"'
  project site
  commit Start
  git checkout -qb work
  echo 'export const cut = (name) => name.substr(1);' >lib/src/cut.js
  echo 'export const tail = (word) => word.substr(2);' >lib/src/tail.js
  echo 'export const tidy = (price) => price.strip();' >lib/src/tidy.js
  echo 'export const label = (title) => title.substr(3);' >app/src/label.js
  echo 'export const title = "Shop";' >site/src/title.js
  commit 'Add some functions'
  remember
}

begin finished-heal
break_branch
knack heal --agent script

begin killed-heal
break_branch
kill_at TS9002 heal --agent script
grep -q slice lib/src/cut.js

begin waiting-heal
break_branch
exits 3 knack heal --agent novice,me
grep -q slice lib/src/cut.js

begin checked-heal
break_branch
exits 1 knack heal --check
ls .git/knack/trees/*/last-failure.json

begin waiting-fix
mkdir scripts
echo 'export const start = (line) => line.substr(4);' >scripts/start.js
cat >fix.yaml <<'EOF'
tasks:
  - id: repair
    fix: [{ nx: 'lib:typecheck' }, { nx: 'app:typecheck' }, { nx: 'site:typecheck' }, { run: node tools/check.mjs scripts }]
    using: [novice, me]
    attempts: 2
EOF
break_branch
exits 3 knack run fix.yaml
grep -q slice scripts/start.js

begin finished-target
project lib
project site
for name in lib site; do
  echo '{ tasks: [{ id: repair, fix: { nx: typecheck }, using: script }] }' >$name/agent-workflow.yaml
done
echo 'export const cut = (name) => name.substr(1);' >lib/src/cut.js
echo 'export const label = (title) => title.substr(3);' >site/src/label.js
commit Start
remember
nx run-many -t agent-workflow
knack rollback
# This time the patches come from Nx's cache.
nx run-many -t agent-workflow
ls .git/knack/runs/*/patches/*.json

begin waiting-approval
project lib
echo 'export const cut = (name) => name.substr(1);' >lib/src/cut.js
echo '{ approve: true, tasks: [{ id: repair, fix: { run: node tools/check.mjs lib/src }, using: script }] }' >fix.yaml
commit Start
remember
exits 3 knack run fix.yaml
ls .git/knack/runs/*/lessons/*.json

begin killed-foreach
mkdir items
for name in a b c d; do echo old >items/$name.txt; done
cat >each.yaml <<'EOF'
concurrency: 1
tasks:
  - id: convert
    agent: Convert ${{ item }}.
    using: converter
    foreach:
      files: items/*.txt
      writes: ${{ item }}
      verify:
        - run: grep -q new ${{ item }}
EOF
commit Start
remember
kill_at items/c.txt run each.yaml

begin rules
project lib
echo '{ "name": "sample", "dependencies": { "ledger": "1.0.0" } }' >package.json
echo '{ tasks: [{ id: repair, fix: { run: node tools/check.mjs lib/src } }] }' >fix.yaml
commit Start

# A person mends an error between two runs of the check: teach <file> <before> <after>
teach() {
  printf '%b\n' "$2" >"lib/src/$1"
  exits 2 knack exec -- node tools/check.mjs lib/src
  printf '%b\n' "$3" >"lib/src/$1"
  knack exec -- node tools/check.mjs lib/src
  commit "Add $1"
}
approve() {
  knack instincts approve "$(basename .git/knack/learning/instincts/"$1"-*.md .md)"
}

teach rename.js 'price.strip();' 'price.trim();'
teach expression.js 'use(Object.assign({}, options));' 'use({ ...options });'
teach block.js 'switch (kind) {\n  case 1:\n    const a = b();\n}' 'switch (kind) {\n  case 1: {\n    const a = b();\n  }\n}'
teach deletion.js "import unused from 'legacy';\nstart();" 'start();'
teach mail.js 'sendMail(letter);' 'sendMail(letter, context);'
teach fax.js 'sendFax(page);' 'sendFax(page, context);'
teach export.js "import { older } from 'money';\nolder(1);" "import { newer } from 'money';\nnewer(1);"
teach import.js "import { legacyJoin } from 'legacy';\nlegacyJoin(parts);" "import { join } from 'node:path';\njoin(parts);"
teach slots.js 'name.toLowercase();' 'name.toLowerCase();'
teach list.js "show('a' + b + 'c');" 'show(`a${b}c`);'
teach await.js 'function store() {\n  save(order);\n}' 'async function store() {\n  await save(order);\n}'
teach wrap.js 'if (items.length) go();' 'if (items.length > 0) go();'
teach expression.py 'found = prices.has_key(name)' 'found = name in prices'
teach import.py 'name = basename(path)' 'from os.path import basename\nname = basename(path)'
teach hunk.go 'package lib\n\nvar data, err = ioutil.ReadFile(path)' 'package lib\n\nvar data, err = os.ReadFile(path)'
teach alias.js 'line.trimLeft();' 'line.trimStart();'
# The guard doubts this edit, so it is a fix with no lesson.
teach doubted.js 'start();\ndebugger;\nend();' 'start();\nend();'

# The rule from the first files goes wrong in the last, which becomes its counter-example.
for number in 1 2 3 4 5 6 7; do echo "name$number.substr(1);" >lib/src/cut$number.js; done
echo 'bytes.substr(1);' >lib/src/cut8.js
knack run fix.yaml --agent script
commit 'Add the cuts'
# The agent's edit of the last file gives a rule that disagrees with the first, so that neither would be used.
knack instincts list
knack instincts reject "$(basename "$(grep -l '^after: subarray' .git/knack/learning/instincts/*.md)" .md)"

echo 'ledger.record(sale);' >lib/src/upgrade.js
commit 'Record a sale'
git checkout -qb work
echo '{ "name": "sample", "dependencies": { "ledger": "2.0.0" } }' >package.json
commit 'Bump ledger'
knack heal --all --agent script
commit 'Adapt to ledger 2'

# The team's folder gets a learned rule, an instinct that has only its diff, and a rule that a person wrote.
knack instincts list
approve ts9002
approve ts9016
sed -i '/^```rule/,/^```$/d' .knack/instincts/ts9016-*.md
cat >.knack/instincts/length.md <<'EOF'
---
knack_format: 1
trigger: when counting the items of a list
---

## Action

```rule
code: TS9017
before: $A.size()
after: $A.length
```
EOF
commit 'Share some instincts'
knack observe --now

# One failure stays open.
echo 'debugger;' >lib/src/open.js
exits 2 knack exec -- node tools/check.mjs lib/src
rm lib/src/open.js
knack instincts list

cd "$top"
for name in $cases; do git -C "$name" repack -adq; done
# Folders first, then the files by type and size: gzip finds only the repetitions that lie close together.
find before $cases \( -name node_modules -o -name .nx -o -name compiled \) -prune -o -printf '%y %s %p\n' |
  awk '{ type = $3; sub(/.*[.\/]/, "", type); print $1, ($1 == "d" ? "- 0" : type " " $2), $3 }' |
  LC_ALL=C sort -k1,2 -k3,3n -k4 | cut -d ' ' -f 4 |
  tar --owner=0 --group=0 --numeric-owner --no-recursion -T - -cf - | gzip -9n >"$2"
rm -rf "$top"
