description: 'A guard that throws.'
prompt: 'In lib.js, make divide throw a RangeError when b is 0.'
files:
  lib.js: |
    function divide(a, b) {
      return a / b;
    }

    module.exports = { divide };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.divide(0, 4), 0);
      assert.throws(() => lib.divide(1, 0), RangeError);
      console.log('judged');
solution:
  lib.js: |
    function divide(a, b) {
      if (b === 0) throw new RangeError('b is zero');
      return a / b;
    }

    module.exports = { divide };
