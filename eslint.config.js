const js = require('@eslint/js');
const globals = require('globals');
const tseslint = require('typescript-eslint');

/** Which of our packages each package may import. docs/architecture.md gives the reasons. */
const arrows = {
  diagnose: [],
  store: [],
  core: ['diagnose'],
  agents: ['core', 'diagnose'],
  bench: ['core', 'diagnose', 'store'],
  learning: ['core', 'diagnose', 'place', 'store'],
  checks: ['core', 'diagnose', 'store'],
  tasks: ['agents', 'basics', 'bench', 'checks', 'core', 'diagnose', 'learning', 'observe', 'store'],
  lab: ['agents', 'bench', 'checks', 'core', 'diagnose', 'learning', 'store', 'tasks'],
  plugin: [
    'agents',
    'basics',
    'bench',
    'checks',
    'core',
    'diagnose',
    'lab',
    'observe',
    'stages',
    'store',
    'tasks',
  ],
  cli: ['agents', 'checks', 'core', 'diagnose', 'lab', 'learning', 'observe', 'store', 'tasks'],
};

function boundary([name, allowed]) {
  const banned = [
    [`^#(?!(${allowed.join('|')})$)`, `${name} may import only: ${allowed.join(', ') || 'nothing of ours'}.`],
    [`^(\\.\\.\\x2f)+(${Object.keys(arrows).join('|')})\\x2fsrc`, 'Import a package by its entry point.'],
    name === 'plugin'
      ? ['^nx($|\\x2f)', 'Use @nx/devkit.']
      : ['^(@nx\\x2f|nx($|\\x2f))', 'Only plugin imports Nx.'],
  ];
  const imports =
    ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)';
  return {
    files: [`packages/${name}/src/**/*.ts`],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...banned.map(([pattern, message]) => ({
          selector: `${imports}[source.value=/${pattern}/]`,
          message,
        })),
      ],
    },
  };
}

module.exports = [
  { ignores: ['**/dist', '**/coverage', '**/node_modules', '.nx'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.node, ...globals.jest },
      parserOptions: { tsconfigRootDir: __dirname },
    },
  },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      'no-sequences': ['error', { allowInParentheses: false }],
    },
  },
  { files: ['**/*.js', '**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  ...Object.entries(arrows).map(boundary),
];
