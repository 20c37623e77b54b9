description: 'A minus for a plus.'
learn: true
repair: node test.js
files:
  lib.js: |
    function add(a, b) {
      return a - b;
    }

    module.exports = { add };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.add(1, 2), 3);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.add(1, 2), 3);
      assert.deepStrictEqual(lib.add(-4, 10), 6);
      console.log('judged');
solution:
  lib.js: |
    function add(a, b) {
      return a + b;
    }

    module.exports = { add };
