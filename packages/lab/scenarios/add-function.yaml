description: 'A new export.'
prompt: 'In lib.js, add a function max(a, b) that returns the larger number, and export it beside min.'
files:
  lib.js: |
    function min(a, b) {
      return a < b ? a : b;
    }

    module.exports = { min };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.max(2, 9), 9);
      assert.deepStrictEqual(lib.max(-1, -3), -1);
      assert.deepStrictEqual(lib.min(2, 9), 2);
      console.log('judged');
solution:
  lib.js: |
    function min(a, b) {
      return a < b ? a : b;
    }

    function max(a, b) {
      return a > b ? a : b;
    }

    module.exports = { min, max };
