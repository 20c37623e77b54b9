description: 'A migration whose obvious form is wrong.'
prompt: 'In lib.js, replace the deprecated substr with slice, and keep the behaviour.'
files:
  lib.js: |
    function month(date) {
      return date.substr(5, 2);
    }

    module.exports = { month };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.month('2024-11-03'), '11');
      assert.doesNotMatch(String(lib.month), /substr/);
      console.log('judged');
solution:
  lib.js: |
    function month(date) {
      return date.slice(5, 7);
    }

    module.exports = { month };
