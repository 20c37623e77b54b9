// Loaded before `knack`, it makes a repair work as if there were no rules. It is only for measuring what they save.
const Module = require('node:module');

const BUNDLE = require.resolve('../../dist/packages/repair/src/bundle.js');
// Nothing outside a bundle can reach its functions, so this is added to its text.
const WITHOUT_RULES = `
suitsRules &&= () => false;
proposeRules &&= () => ({ rules: async () => undefined, drafts: async () => undefined });`;

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, file, ...rest) {
  return compile.call(this, file === BUNDLE ? text + WITHOUT_RULES : text, file, ...rest);
};
