description: 'The same error as missing-import, in other code.'
repair: node test.js
files:
  lib.js: |
    function nameOf(file) {
      return path.basename(file, '.js');
    }

    module.exports = { nameOf };
  test.js: |
    const assert = require('node:assert');
    const lib = require('./lib.js');

    assert.deepStrictEqual(lib.nameOf('src/a.js'), 'a');
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.nameOf('src/a.js'), 'a');
      assert.deepStrictEqual(lib.nameOf('a/b/c.ts'), 'c.ts');
      console.log('judged');
solution:
  lib.js: |
    const path = require('node:path');

    function nameOf(file) {
      return path.basename(file, '.js');
    }

    module.exports = { nameOf };
