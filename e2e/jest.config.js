module.exports = {
  ...require('../jest.preset.js'),
  displayName: 'e2e',
  roots: ['<rootDir>/src'],
  globalSetup: '<rootDir>/src/rig/install.mjs',
  globalTeardown: '<rootDir>/src/rig/remove.mjs',
  testTimeout: 300_000,
};
