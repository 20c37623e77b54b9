description: 'A syntax error.'
repair: node test.js
files:
  lib.js: |
    function mean(a, b) {
      return (a + b / 2;
    }

    module.exports = { mean };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.mean(2, 4), 3);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.mean(2, 4), 3);
      assert.deepStrictEqual(lib.mean(10, 20), 15);
      console.log('judged');
solution:
  lib.js: |
    function mean(a, b) {
      return (a + b) / 2;
    }

    module.exports = { mean };
