import { annotate } from './annotations';

test("what GitHub would take for its own syntax is escaped in an annotation's message and title", () => {
  const error = { message: '100% is no number', title: 'lib: test', file: 'lib/main.js', line: 1 };
  expect(annotate('error', [[error]])).toEqual([
    '::error title=lib%3A test,file=lib/main.js,line=1::100%25 is no number',
  ]);
});
