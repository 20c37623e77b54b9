description: 'A variable with two letters swapped.'
repair: node test.js
files:
  lib.js: |
    function area(width, height) {
      return width * heigth;
    }

    module.exports = { area };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.area(2, 5), 10);
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.area(2, 5), 10);
      assert.deepStrictEqual(lib.area(7, 3), 21);
      console.log('judged');
solution:
  lib.js: |
    function area(width, height) {
      return width * height;
    }

    module.exports = { area };
