/** Ends the output with all three counts. Jest's own summary leaves out a zero. */
module.exports = class {
  onRunComplete(_, { numPassedTests, numFailedTests, numPendingTests, numRuntimeErrorTestSuites: broken }) {
    const files = broken > 0 ? `, and ${broken} files could not run` : '';
    const line = `${numPassedTests} tests passed, ${numFailedTests} failed, ${numPendingTests} skipped${files}.\n`;
    process.once('exit', () => process.stderr.write(line));
  }
};
