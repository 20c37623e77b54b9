description: 'The same error as constant-total, in other code.'
repair: node test.js
files:
  lib.js: |
    function longest(words) {
      const best = '';
      for (const word of words) if (word.length > best.length) best = word;
      return best;
    }

    module.exports = { longest };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.longest(['a', 'abc']), 'abc');
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.longest(['a', 'abc']), 'abc');
      assert.deepStrictEqual(lib.longest([]), '');
      assert.deepStrictEqual(lib.longest(['xy', 'zz']), 'xy');
      console.log('judged');
solution:
  lib.js: |
    function longest(words) {
      let best = '';
      for (const word of words) if (word.length > best.length) best = word;
      return best;
    }

    module.exports = { longest };
