import { hidesOthers } from './hiding';

test.each([
  { code: 'TS1005', file: 'a.ts', message: "')' expected." },
  { code: 'TS17008', file: 'a.tsx', message: "JSX element 'a' has no corresponding closing tag." },
  { code: 'TS2688', message: "Cannot find type definition file for 'gone'." },
  { code: 'TS5101', file: 'tsconfig.json', message: "Option 'baseUrl' is deprecated." },
  { file: 'a.js', message: 'Parsing error: Unexpected token =' },
  { code: 'parse', file: 'a.js', message: 'expected `,` but instead found `;`' },
])('$message hides other errors', (diagnostic) => {
  expect(hidesOthers(diagnostic)).toBe(true);
});

test.each([
  { code: 'TS1484', file: 'a.ts', message: "'U' is a type and must be imported using a type-only import." },
  { code: 'TS1205', file: 'a.ts', message: "Re-exporting a type requires using 'export type'." },
  { code: 'TS5097', file: 'a.ts', message: "An import path can only end with a '.ts' extension when..." },
  { code: 'TS2322', file: 'a.ts', message: "Type 'SyntaxError' is not assignable to type 'string'." },
  { code: 'SyntaxError', test: 'reads', message: 'SyntaxError: Unexpected end of JSON input' },
])('$message hides no other error', (diagnostic) => {
  expect(hidesOthers(diagnostic)).toBe(false);
});
