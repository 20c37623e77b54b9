description: 'A default value for a parameter.'
prompt: "In lib.js, make greet use the name 'world' when it is given none."
files:
  lib.js: |
    function greet(name) {
      return 'Hello, ' + name;
    }

    module.exports = { greet };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.greet(), 'Hello, world');
      assert.deepStrictEqual(lib.greet('Ada'), 'Hello, Ada');
      console.log('judged');
solution:
  lib.js: |
    function greet(name = 'world') {
      return 'Hello, ' + name;
    }

    module.exports = { greet };
