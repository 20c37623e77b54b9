/** A test that `npm run test:all` runs and `npm test` skips. A quicker test must cover its logic. */
export const slow = process.env.E2E_SLOW ? test : test.skip;

/** The values of NX_DAEMON to try. */
export const DAEMON = process.env.E2E_SLOW ? ['false', 'true'] : ['false'];
