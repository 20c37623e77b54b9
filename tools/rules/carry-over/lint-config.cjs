// CommonJS, because a trial's eslint.config.cjs loads this too.
const { createRequire } = require('node:module');
const { join } = require('node:path');

module.exports = { createConfig, toRuleId };

/** A flat config for `{ rule: options }`. With `isBlind` the rules offer no fix, so that nothing can read the key. */
function createConfig({ toolchain, rules, isBlind }) {
  const loadTool = createRequire(join(toolchain, 'package.json'));
  const plugin = { rules: {} };
  const settings = {};
  for (const [name, options] of Object.entries(rules)) {
    const rule = loadRule(name, loadTool);
    plugin.rules[dropPrefix(name)] = isBlind ? hideFixes(rule) : rule;
    settings[toRuleId(name)] = ['error', ...options];
  }
  const config = [
    {
      files: ['**/*.js', '**/*.ts'],
      linterOptions: { noInlineConfig: false, reportUnusedDisableDirectives: 'off' },
      plugins: { team: plugin },
      rules: settings,
    },
  ];
  if (Object.keys(rules).some((name) => name.startsWith('ts/'))) {
    config.push({ files: ['**/*.ts'], languageOptions: { parser: loadTool('typescript-eslint').parser } });
  }
  return config;
}

function toRuleId(name) {
  return `team/${dropPrefix(name)}`;
}

function dropPrefix(name) {
  return name.split('/').at(-1);
}

function loadRule(name, loadTool) {
  if (name.startsWith('unicorn/')) return loadTool('eslint-plugin-unicorn').default.rules[dropPrefix(name)];
  if (name.startsWith('ts/')) return loadTool('typescript-eslint').plugin.rules[dropPrefix(name)];
  return loadTool('eslint/use-at-your-own-risk').builtinRules.get(name);
}

function hideFixes(rule) {
  return {
    meta: { ...rule.meta, fixable: undefined, hasSuggestions: false },
    create(context) {
      const report = ({ fix, suggest, ...problem }) => context.report(problem);
      return rule.create(Object.create(context, { report: { value: report } }));
    },
  };
}
