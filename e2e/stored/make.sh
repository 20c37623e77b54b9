#!/bin/sh
# Makes a sample of every stored format: make.sh <installed node_modules with nx and nx-knack> <sample.tar.gz>
# Journals hold paths and the host's name, so run it in a container, or under `unshare -u` with a neutral name.
set -eu
top=/srv/sample
mkdir "$top" "$top/tree" "$top/home"
cd "$top/tree"
cp -a "$1" node_modules
export HOME="$top/home" PATH="$PWD/node_modules/.bin:$PATH" NX_DAEMON=false NX_NO_CLOUD=true CI=true
mkdir -p .knack/instincts "$HOME/.local/share/knack/instincts" lib app
printf 'node_modules\n.nx\n' >.gitignore
echo '{ "name": "sample" }' >package.json
echo '{ "analytics": false, "plugins": ["nx-knack"] }' >nx.json
echo '{ "version": 1, "agents": { "sh": { "type": "command", "command": ["sh"] } }, "retention": { "days": 100000 } }' >.knack/config.json
printf -- '---\nknack_format: 1\ntrigger: when adding prices\n---\nCount in cents.\n' >.knack/instincts/cents.md
printf -- '---\nknack_format: 1\ntrigger: when storing times\n---\nUse UTC.\n' >"$HOME/.local/share/knack/instincts/utc.md"
for name in lib app; do
  echo "{ \"name\": \"$name\", \"targets\": { \"test\": { \"command\": \"true\" } } }" >$name/project.json
done
echo '{ tasks: [{ id: a, agent: touch made, using: sh }], verify: [{ nx: test }] }' >lib/agent-workflow.yaml
echo '{ tasks: [{ id: a, run: touch made }], verify: [{ nx: test }] }' >app/agent-workflow.yaml
echo "import 'nx-knack/bench'; export default { cases: { work: () => ({ overriddenDuration: 1 }) }, turnMs: 0 };" >lib/a.bench.mjs
echo 'tasks: [{ id: a, run: "true" }]' >passes.yaml
echo 'tasks: [{ id: a, run: "echo lost > lost; false" }]' >fails.yaml
echo '{ approve: true, tasks: [{ id: a, run: touch approved }] }' >waits.yaml
git init -q --template= -b main
git add -A
git -c user.name=Sample -c user.email=sample@example.com commit -qm Start

for method in trimm trim; do
  echo "''.$method();" >main.js
  knack exec -- node main.js || true
done
nx run lib:benchmark --save-baseline
knack compare --agents=none --scenarios=trace-value --repeats=1
knack run passes.yaml
knack run fails.yaml || true
nx run-many -t agent-workflow
knack run waits.yaml || true
knack observe --now
knack instincts list
cd "$top"
tar --owner=0 --group=0 --exclude=node_modules --exclude=.nx --exclude=compiled -czf "$2" tree home/.local/share/knack
rm -rf "$top"
