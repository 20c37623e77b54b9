const { default: Sequencer } = require('@jest/test-sequencer');

/** On a fresh machine Jest knows no times. The end-to-end files take longest, so none of them may start last. */
module.exports = class extends Sequencer {
  sort(tests) {
    const isLong = ({ path }) => /[\\/]e2e[\\/]|kills/.test(path);
    const sorted = super.sort(tests);
    return [...sorted.filter(isLong), ...sorted.filter((test) => !isLong(test))];
  }
};
