description: 'A callback that returns nothing.'
repair: node test.js
files:
  lib.js: |
    function squares(numbers) {
      return numbers.map((n) => {
        n * n;
      });
    }

    module.exports = { squares };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.squares([2, 3]), [4, 9]);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.squares([2, 3]), [4, 9]);
      assert.deepStrictEqual(lib.squares([-4]), [16]);
      console.log('judged');
solution:
  lib.js: |
    function squares(numbers) {
      return numbers.map((n) => {
        return n * n;
      });
    }

    module.exports = { squares };
