description: 'A function that must stop changing its argument.'
prompt: 'In lib.js, backwards changes the array that it is given. Make it return a new array instead.'
files:
  lib.js: |
    function backwards(items) {
      return items.reverse();
    }

    module.exports = { backwards };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.backwards(Object.freeze([1, 2, 3])), [3, 2, 1]);
      console.log('judged');
solution:
  lib.js: |
    function backwards(items) {
      return [...items].reverse();
    }

    module.exports = { backwards };
