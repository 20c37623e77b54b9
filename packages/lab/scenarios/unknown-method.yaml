description: 'A method that strings do not have.'
learn: true
repair: node test.js
files:
  lib.js: |
    function tidy(text) {
      return text.strip();
    }

    module.exports = { tidy };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.tidy(' a '), 'a');
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.tidy(' a '), 'a');
      assert.deepStrictEqual(lib.tidy('\tb c\n'), 'b c');
      console.log('judged');
solution:
  lib.js: |
    function tidy(text) {
      return text.trim();
    }

    module.exports = { tidy };
