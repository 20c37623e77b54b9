description: 'An assignment to a constant.'
learn: true
repair: node test.js
files:
  lib.js: |
    function sum(numbers) {
      const total = 0;
      for (const number of numbers) total += number;
      return total;
    }

    module.exports = { sum };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.sum([1, 2, 3]), 6);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.sum([1, 2, 3]), 6);
      assert.deepStrictEqual(lib.sum([]), 0);
      assert.deepStrictEqual(lib.sum([5, -7]), -2);
      console.log('judged');
solution:
  lib.js: |
    function sum(numbers) {
      let total = 0;
      for (const number of numbers) total += number;
      return total;
    }

    module.exports = { sum };
