const { join } = require('node:path');
const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  testEnvironment: 'node',
  testMatch: ['**/*.spec.ts'],
  testTimeout: 120_000,
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        swcrc: false,
        jsc: { parser: { syntax: 'typescript' }, target: 'es2023' },
        module: { type: 'commonjs' },
      },
    ],
  },
  moduleNameMapper: {
    ...Object.fromEntries(
      Object.entries(paths).map(([name, [file]]) => [`^${name}$`, join(__dirname, file)]),
    ),
    '^execa$': join(__dirname, 'tools/testing/execa.js'),
    // A dynamic import names the file as it is called once it is compiled.
    '^(\\.\\./public)\\.js$': '$1',
  },
};
