import { fileURLToPath } from 'node:url';
import { createConfig } from './lint-config.cjs';
import { loadTool, toolchain } from './toolchain.mjs';

const CONFIG_MODULE = fileURLToPath(new URL('lint-config.cjs', import.meta.url));

/** The scorer's own linter, which has the fixes. */
export function createLinter(rules) {
  const config = createConfig({ toolchain, rules, isBlind: false });
  const { Linter } = loadTool('eslint');
  const linter = new Linter();
  return {
    check: (text, path) => linter.verify(text, config, path),
    mend: (text, path) => linter.verifyAndFix(text, config, path),
  };
}

/** The text of the eslint.config.cjs that knack sees. */
export function renderBlindConfig(rules) {
  const settings = JSON.stringify({ toolchain, rules, isBlind: true });
  return `module.exports = require(${JSON.stringify(CONFIG_MODULE)}).createConfig(${settings});\n`;
}
