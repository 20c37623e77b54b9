description: 'A module that is used and never loaded.'
learn: true
repair: node test.js
files:
  lib.js: |
    function extensionOf(file) {
      return path.extname(file);
    }

    module.exports = { extensionOf };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.extensionOf('a.txt'), '.txt');
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.extensionOf('a.txt'), '.txt');
      assert.deepStrictEqual(lib.extensionOf('a.b/c'), '');
      console.log('judged');
solution:
  lib.js: |
    const path = require('node:path');

    function extensionOf(file) {
      return path.extname(file);
    }

    module.exports = { extensionOf };
