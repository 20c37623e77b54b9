description: 'A loop that stops one short.'
repair: node test.js
files:
  lib.js: |
    function range(first, last) {
      const numbers = [];
      for (let n = first; n < last; n++) numbers.push(n);
      return numbers;
    }

    module.exports = { range };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.range(1, 3), [1, 2, 3]);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.range(1, 3), [1, 2, 3]);
      assert.deepStrictEqual(lib.range(4, 4), [4]);
      assert.deepStrictEqual(lib.range(2, 1), []);
      console.log('judged');
solution:
  lib.js: |
    function range(first, last) {
      const numbers = [];
      for (let n = first; n <= last; n++) numbers.push(n);
      return numbers;
    }

    module.exports = { range };
