// Loaded before `knack`, it makes a repair work as if there were no rules. It is only for measuring what they save.
require('../../dist/packages/repair/src/rules/sites.js').suitsRules = () => false;
require('../../dist/packages/repair/src/rules/sweep.js').Sweep.prototype.run = async () => undefined;
