description: 'The same error as unknown-method, in other code.'
repair: node test.js
files:
  lib.js: |
    function slug(text) {
      return text.strip().toLowerCase().replaceAll(' ', '-');
    }

    module.exports = { slug };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.slug(' A B '), 'a-b');
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.slug(' A B '), 'a-b');
      assert.deepStrictEqual(lib.slug('  One Two Three'), 'one-two-three');
      console.log('judged');
solution:
  lib.js: |
    function slug(text) {
      return text.trim().toLowerCase().replaceAll(' ', '-');
    }

    module.exports = { slug };
