// A stand-in for a compiler, to which each `bad<digit>` in a .ts file is an error with its own code.
import type { Sandbox } from './sandbox';

export const TYPES = `grep -noH 'bad[0-9]' *.ts | sed -E "s/(.*):(.*):bad(.)/\\1(\\2,1): error TS230\\3: Name 'x' is bad./" | grep . && exit 2; exit 0`;

/** One of its two tests fails. */
export const SUM = {
  'sum.js': 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n',
  'sum.test.js': `const { test } = require('node:test');
const assert = require('node:assert');
const { add, double } = require('./sum.js');
test('adds', () => assert.equal(add(1, 2), 3));
test('doubles', () => assert.equal(double(2), 4));
`,
};
export const MEND_SUM = "sed -i 's/a - b/a + b/' sum.js";

export const mend = (word: string) => `sed -i 's/${word}/good/' a.ts`;

/** What the user does in their own tree, at this moment. */
export const save = (script: string) => `(cd $OUT/../tree; ${script})`;

export function flow(box: Sandbox, task = {}) {
  return box.workflow({ tasks: [{ id: 'heal', fix: { run: 'sh types.sh' }, patience: 1, ...task }] });
}
