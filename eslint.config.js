const { join } = require('node:path');
const js = require('@eslint/js');
const globals = require('globals');
const tseslint = require('typescript-eslint');

const knack = { rules: { 'no-cycles': require('./tools/lint/no-cycles') } };

/** Each package imports only from those before it. docs/architecture.md gives their jobs. */
const PACKAGES = `disk syntax rules diagnose terminal guard config core types refactor agents bench learning
  checks pipeline repair upgrade workflow work report batch lab plugin cli`.split(/\s+/);

/** The packages whose source must also pass `strictness`. */
const STRICT_PACKAGES = ['rules', 'guard', 'types', 'refactor', 'repair', 'upgrade', 'work', 'report'];

/** Names that do not say what a value is. */
const VAGUE_NAMES = ['one', 'own', 'these', 'those', 'now', 'other', 'some', 'all', 'a', 'b'];

/** The second entry points, for callers that cannot afford the whole package. */
const LIGHT_ENTRIES = { learning: ['observe'], pipeline: ['stages'] };

function boundary(name, index) {
  const below = PACKAGES.slice(0, index).filter((other) => other !== 'plugin');
  const allowed = below.flatMap((other) => [other, ...(LIGHT_ENTRIES[other] ?? [])]);
  const banned = [
    [`^#(?!(${allowed.join('|')})$)`, `${name} may import only: ${allowed.join(', ') || 'nothing of ours'}.`],
    [`^(\\.\\.\\x2f)+(${PACKAGES.join('|')})\\x2fsrc`, 'Import a package by its entry point.'],
    name === 'plugin'
      ? ['^nx($|\\x2f)', 'Use @nx/devkit.']
      : ['^(@nx\\x2f|nx($|\\x2f))', 'Only plugin imports Nx.'],
  ];
  const imports =
    ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)';
  return {
    files: [`packages/${name}/src/**/*.ts`],
    plugins: { knack },
    rules: {
      'knack/no-cycles': ['error', join(__dirname, 'packages', name, 'src')],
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

const strictness = {
  files: STRICT_PACKAGES.map((name) => `packages/${name}/src/**/*.ts`),
  ignores: ['**/*.spec.ts'],
  // `only-throw-error` needs types. They take seconds to load, so no other file asks for them.
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    'id-denylist': ['error', ...VAGUE_NAMES],
    'no-nested-ternary': 'error',
    '@typescript-eslint/only-throw-error': 'error',
  },
};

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
  ...PACKAGES.map(boundary),
  strictness,
];
