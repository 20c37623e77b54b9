import { diagnose } from './diagnose';

const fingerprint = (output: string) => diagnose({ command: './run', exitCode: 1, output }).fingerprint;
const jestFailure = (name: string, error: string) => `FAIL a.test.js\n  ● ${name}\n\n    ${error}\n`;
const assertion = 'expect(received).toBe(expected)\n    Expected: true\n    Received: false';

test.each([
  [
    "Error: Cannot find package 'a' imported from /x/y/b.mjs",
    "Error: Cannot find package 'a' imported from /z/c.mjs",
  ],
  ["Error: Cannot find module '../lib/db'", "Error: Cannot find module './db'"],
  [
    "Error: Cannot find module 'a'\nRequire stack:\n- /x/a.js",
    "Error: Cannot find module 'a'\nRequire stack:\n- /y/b.js",
  ],
  [
    '2026-01-02 10:00:01 ERROR lost job 0193a6f2-7c1e-7b52-9d3a-5f0e8c4b2a17 after 31ms',
    '2026-03-04 11:30:00 ERROR lost job 0193a6f2-0000-7b52-9d3a-5f0e8c4b2a99 after 1.2s',
  ],
  ['Error: connect ECONNREFUSED 127.0.0.1:41234', 'Error: connect ECONNREFUSED 127.0.0.1:50001'],
  ['TypeError: <Cart object at 0x7f07d8645249> is odd', 'TypeError: <Cart object at 0x7f11aa000010> is odd'],
  ["Error: cannot lock '/tmp/build-HJMTGn'", "Error: cannot lock '/tmp/build-uGmvQz'"],
  ['bash: line 1: pnpm: command not found', 'zsh: command not found: pnpm'],
  ['sh: 1: pnpm: not found', 'ci.sh: line 9: pnpm: command not found'],
  ["a.c:1:1: error: 'n' undeclared", 'lib/b.c:9:4: error: ‘n’ undeclared'],
  [
    "a.ts(1,1): error TS2552: Cannot find name 'x'. Did you mean 'y'?",
    "b.ts(1,1): error TS2552: Cannot find name 'x'. Did you mean 'z'?",
  ],
  [
    jestFailure('adds', 'TypeError: a is not a function'),
    jestFailure('removes', 'TypeError: a is not a function'),
  ],
])('is equal for %j and %j', (a, b) => {
  expect(fingerprint(a)).toBe(fingerprint(b));
});

test.each([
  ["Error: Cannot find module 'lodash/fp'", "Error: Cannot find module 'ramda/fp'"],
  ["Error: Cannot find module '@a/core'", "Error: Cannot find module '@b/core'"],
  ["Error: Cannot find module './db'", "Error: Cannot find module './cart'"],
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', 'Error: connect ECONNREFUSED 127.0.0.1:6379'],
  ['Error: status 404', 'Error: status 500'],
  ['cat: a.json: No such file or directory', 'cat: b.json: No such file or directory'],
  [
    "ImportError: cannot import name 'a' from 'shop.cart'",
    "ImportError: cannot import name 'a' from 'shop.user'",
  ],
  [
    'a.ts(1,1): error TS2554: Expected 1 arguments, but got 0.',
    'a.ts(1,1): error TS2554: Expected 2 arguments, but got 0.',
  ],
  [jestFailure('adds', assertion), jestFailure('removes', assertion)],
])('differs for %j and %j', (a, b) => {
  expect(fingerprint(a)).not.toBe(fingerprint(b));
});
