description: 'Numbers sorted as strings.'
repair: node test.js
files:
  lib.js: |
    function ascending(numbers) {
      return [...numbers].sort();
    }

    module.exports = { ascending };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.ascending([10, 9, 1]), [1, 9, 10]);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.ascending([10, 9, 1]), [1, 9, 10]);
      assert.deepStrictEqual(lib.ascending([100, -5, 20]), [-5, 20, 100]);
      console.log('judged');
solution:
  lib.js: |
    function ascending(numbers) {
      return [...numbers].sort((a, b) => a - b);
    }

    module.exports = { ascending };
