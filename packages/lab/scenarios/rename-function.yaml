description: 'A rename, with its caller and its export.'
prompt: 'In lib.js, rename the function calc to withTax everywhere.'
files:
  lib.js: |
    function calc(net) {
      return net * 1.25;
    }

    function label(net) {
      return calc(net) + ' EUR';
    }

    module.exports = { calc, label };
judge:
  run: node judge.js
  prints: judged
  files:
    judge.js: |
      const assert = require('node:assert');
      const lib = require('./lib.js');

      assert.deepStrictEqual(lib.withTax(8), 10);
      assert.deepStrictEqual(lib.label(4), '5 EUR');
      assert.deepStrictEqual(lib.calc, undefined);
      console.log('judged');
solution:
  lib.js: |
    function withTax(net) {
      return net * 1.25;
    }

    function label(net) {
      return withTax(net) + ' EUR';
    }

    module.exports = { withTax, label };
