module.exports = { ...require('../../jest.preset.js'), displayName: 'real', testTimeout: 1_800_000 };
