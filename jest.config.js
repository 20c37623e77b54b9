// All tests in one Jest. Each package has a configuration of its own too, for its Nx target.
const { testTimeout, ...preset } = require('./jest.preset.js');

module.exports = {
  projects: [
    '<rootDir>/e2e',
    { ...preset, displayName: 'packages', roots: ['<rootDir>/packages', '<rootDir>/tools'] },
  ],
  testTimeout: 300_000,
  // Tests wait for processes and timers, so one worker more than there are cores keeps those busy.
  maxWorkers: Math.min(require('node:os').availableParallelism() + 1, 8),
  // A worker that has grown takes long to start each child process.
  workerIdleMemoryLimit: '300MB',
  testSequencer: '<rootDir>/tools/testing/longest-first.js',
  reporters: ['default', '<rootDir>/tools/testing/count-reporter.js'],
};
