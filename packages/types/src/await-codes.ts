/** The errors that TypeScript has `addMissingAwait` for. Most errors with these codes are about no promise. */
export const AWAIT_CODES: ReadonlySet<number> = new Set([
  2339, 2345, 2349, 2351, 2356, 2362, 2363, 2365, 2367, 2461, 2488, 2495, 2504, 2548, 2549, 2736, 2801, 2802,
]);
