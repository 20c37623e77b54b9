// A workspace with one error in each of many files, for the specs of rules and drafts.

/** A linter that forbids `.substr(`, and that also reports `.slice(` on what is called `odd`. */
export const LINT = `const fs = require('fs');
fs.appendFileSync(process.env.OUT + '/checks', '\\n');
for (const file of fs.readdirSync('src').map((name) => 'src/' + name))
  fs.readFileSync(file, 'utf8').split('\\n').forEach((line, index) => {
    for (const { 0: found, index: at } of line.matchAll(/(?<=\\.)substr|(?<=odd\\.)slice/g)) {
      console.log(file + '(' + (index + 1) + ',' + (at + 1) + '): error ' + (found === 'slice' ? 'TS2349: Not callable.' : 'TS9999: Old method.'));
      process.exitCode = 2;
    }
  });`;
export const filesOf = (count, more = {}) => ({
  'lint.js': LINT,
  ...Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`src/f${n}.js`, `exports.a = (x${n}) => x${n}.substr(1);\n`]),
  ),
  ...more,
});
export const MEND_LISTED = "grep -o '^src/[a-z0-9]*.js' $OUT/a-$n | xargs sed -i s/substr/slice/";

export async function fix(box, task = {}, ...flags) {
  const flow = box.workflow({
    tasks: [{ id: 'repair', fix: { run: 'node lint.js' }, fixers: false, ...task }],
  });
  const result = await box.callJson('run', flow, ...flags);
  return { ...result, outputs: result.tasks[0].outputs };
}
